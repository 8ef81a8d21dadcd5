// The game logic. State changes only in `step`, so the same input on the same steps always gives the same game.
import {
  Cooldown,
  chance,
  Interpolated,
  moveToward,
  moveTowardVector,
  moveWithDrag,
  smoothVector,
} from "timestep-lab/time";
import { FLAG_X, PIT_Y, PLATFORMS } from "./level.ts";

export type Button = "left" | "right" | "jump" | "fire";

export interface ButtonEvent {
  button: Button;
  down: boolean;
}

interface Point {
  x: number;
  y: number;
}

export interface Entity extends Point {
  /** The position after each of the last two steps, so that frames can be drawn between them. */
  drawnPosition: Interpolated<Point>;
  destroyed: boolean;
}

// Distances are in metres, and times in seconds.
const PLAYER_HALF_WIDTH = 0.4;
const PLAYER_HALF_HEIGHT = 0.5;
const RUN_SPEED = 7;
const RUN_ACCELERATION = 45;
const JUMP_SPEED = 13;
const GRAVITY = 32;
/** A jump still counts this long after leaving an edge (coyote time), or before landing (jump buffering). */
const JUMP_GRACE = 0.1;
const SHOT_INTERVAL = 0.14;
const BULLET_SPEED = 22;
/** A drone is hit when a bullet is this close to its centre, and it hits a player who is this close. */
const BULLET_HIT_DISTANCE = 0.6;
const PLAYER_HIT_DISTANCE = 0.75;
/** The average number of new drones per second. */
const DRONE_SPAWN_RATE = 0.7;
const DRONE_SPEED = 2.4;
const CAMERA_HALF_LIFE = 0.18;
/** The camera stops easing this close to its target, which is far less than a pixel. */
const CAMERA_ARRIVAL_DISTANCE = 0.001;
/** The camera aims this far ahead of the player. */
const CAMERA_LOOK_AHEAD = 3;
/** How far the camera sees to each side. */
export const VIEW_HALF_WIDTH = 12;
/** Drones spawn, and bullets are removed, this far from the camera. */
const OFF_SCREEN_DISTANCE = VIEW_HALF_WIDTH + 1;

const createEntity = (x: number, y: number): Entity => ({
  x,
  y,
  drawnPosition: new Interpolated({ x, y }),
  destroyed: false,
});
const isWithin = (a: Point, b: Point, distance: number): boolean =>
  Math.hypot(a.x - b.x, a.y - b.y) < distance;

export class Game {
  /** The player's position is at its centre, and `facing` is 1 for right or -1 for left. */
  readonly player = {
    ...createEntity(0, PLAYER_HALF_HEIGHT),
    vx: 0,
    vy: 0,
    facing: 1,
    timeSinceGrounded: 0,
    timeSinceJumpPress: Infinity,
  };
  readonly camera = createEntity(CAMERA_LOOK_AHEAD, 2);
  bullets: (Entity & { vx: number })[] = [];
  drones: Entity[] = [];
  readonly score = { seconds: 0, shots: 0, hits: 0, falls: 0, won: false };
  private readonly held = new Set<Button>();
  private readonly gun = new Cooldown(SHOT_INTERVAL);
  private readonly random: () => number;
  private checkpoint: Point = { x: 0, y: PLAYER_HALF_HEIGHT };

  /** `random` returns a number from 0 to 1. Pass a seeded generator to make the game repeatable. */
  constructor(random: () => number) {
    this.random = random;
  }

  step(dt: number, events: readonly ButtonEvent[]): void {
    const { player, camera, score, held } = this;
    for (const { button, down } of events) {
      if (down) held.add(button);
      else held.delete(button);
    }
    // A tap can begin and end within one step, so `held` alone would miss it.
    const wasPressed = (button: Button): boolean =>
      events.some((event) => event.down && event.button === button);
    if (wasPressed("jump")) player.timeSinceJumpPress = 0;

    this.run(dt);
    this.jumpAndFall(dt);
    this.shoot(dt, held.has("fire") || wasPressed("fire"));
    this.updateDrones(dt);
    smoothVector(camera, this.getCameraTarget(), CAMERA_HALF_LIFE, dt, CAMERA_ARRIVAL_DISTANCE);
    score.won ||= player.x >= FLAG_X;
    if (!score.won) score.seconds += dt;

    for (const entity of [player, camera, ...this.bullets, ...this.drones]) entity.drawnPosition.set(entity);
    const isHit = this.drones.some((drone) => isWithin(drone, player, PLAYER_HIT_DISTANCE));
    if (player.y < PIT_Y || isHit) this.respawn();
  }

  private run(dt: number): void {
    const { player, held } = this;
    const direction = Number(held.has("right")) - Number(held.has("left"));
    player.facing = direction || player.facing;
    player.vx = moveToward(player.vx, direction * RUN_SPEED, RUN_ACCELERATION, dt);
    player.x += player.vx * dt;
  }

  private jumpAndFall(dt: number): void {
    const { player } = this;
    if (player.timeSinceJumpPress <= JUMP_GRACE && player.timeSinceGrounded <= JUMP_GRACE) {
      player.vy = JUMP_SPEED;
      player.timeSinceJumpPress = Infinity;
      player.timeSinceGrounded = Infinity;
    }
    player.timeSinceJumpPress += dt;
    player.timeSinceGrounded += dt;
    const { position, velocity } = moveWithDrag(player.y, player.vy, 0, dt, -GRAVITY);
    // Testing the whole path, and not only its end, stops a fast fall from tunnelling through a platform.
    const floor = PLATFORMS.find(({ left, right, top }) => {
      const isOver = player.x > left - PLAYER_HALF_WIDTH && player.x < right + PLAYER_HALF_WIDTH;
      const standingY = top + PLAYER_HALF_HEIGHT;
      return isOver && player.y >= standingY && position <= standingY;
    });
    player.y = floor ? floor.top + PLAYER_HALF_HEIGHT : position;
    player.vy = floor ? 0 : velocity;
    if (!floor) return;
    player.timeSinceGrounded = 0;
    this.checkpoint = { x: Math.max(floor.left + 1, 0), y: player.y };
  }

  private shoot(dt: number, isFiring: boolean): void {
    const { player, camera, score } = this;
    this.gun.update(dt);
    if (isFiring && this.gun.use()) {
      this.bullets.push({
        ...createEntity(player.x + 0.5 * player.facing, player.y),
        vx: BULLET_SPEED * player.facing,
      });
      score.shots++;
    }
    for (const bullet of this.bullets) {
      bullet.x += bullet.vx * dt;
      const drone = this.drones.find(
        (candidate) => !candidate.destroyed && isWithin(candidate, bullet, BULLET_HIT_DISTANCE),
      );
      if (!drone) continue;
      drone.destroyed = true;
      bullet.destroyed = true;
      score.hits++;
    }
    this.bullets = this.bullets.filter(
      ({ destroyed, x }) => !destroyed && Math.abs(x - camera.x) < OFF_SCREEN_DISTANCE,
    );
  }

  private updateDrones(dt: number): void {
    const { player, camera, score, random } = this;
    if (random() < chance(DRONE_SPAWN_RATE, dt))
      this.drones.push(createEntity(camera.x + OFF_SCREEN_DISTANCE, 0.5 + 4 * random()));
    this.drones = this.drones.filter(({ destroyed }) => !destroyed && !score.won);
    for (const drone of this.drones) moveTowardVector(drone, player, DRONE_SPEED, dt);
  }

  private getCameraTarget(): Point {
    const { x, y, facing } = this.player;
    return { x: x + CAMERA_LOOK_AHEAD * facing, y: 1.8 + 0.4 * Math.max(y, PLAYER_HALF_HEIGHT) };
  }

  private respawn(): void {
    const { player } = this;
    Object.assign(player, this.checkpoint, { vx: 0, vy: 0 });
    player.drawnPosition.teleport(player);
    this.drones = [];
    this.score.falls++;
  }
}
