// The rules. They change only in `step`, so the same presses on the same steps give the same game.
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

export interface Press {
  button: Button;
  down: boolean;
}

interface Point {
  x: number;
  y: number;
}

export interface Thing extends Point {
  shown: Interpolated<Point>;
  gone: boolean;
}

const RUN_SPEED = 7;
const RUN_ACCELERATION = 45;
const JUMP_SPEED = 13;
const GRAVITY = 32;
/** A jump still counts this many seconds after running off an edge, or before landing. */
const GRACE = 0.1;
const SHOT_EVERY = 0.14;
const BULLET_SPEED = 22;
const DRONES_A_SECOND = 0.7;
const DRONE_SPEED = 2.4;
const CAMERA_HALF_LIFE = 0.18;
/** How far the camera sees to each side. */
export const SIGHT = 12;

const thingAt = (x: number, y: number): Thing => ({ x, y, shown: new Interpolated({ x, y }), gone: false });
const touch = (a: Point, b: Point, reach: number): boolean => Math.hypot(a.x - b.x, a.y - b.y) < reach;

export class Game {
  /** Its y is at its middle, half a metre above its feet. */
  readonly player = { ...thingAt(0, 0.5), vx: 0, vy: 0, facing: 1, sinceFloor: 0, sinceJumpPress: Infinity };
  readonly camera = thingAt(3, 2);
  bullets: (Thing & { vx: number })[] = [];
  drones: Thing[] = [];
  readonly score = { seconds: 0, shots: 0, hits: 0, falls: 0, won: false };
  private readonly held = new Set<Button>();
  private readonly gun = new Cooldown(SHOT_EVERY);
  private readonly random: () => number;
  private checkpoint: Point = { x: 0, y: 0.5 };

  constructor(random: () => number) {
    this.random = random;
  }

  step(dt: number, presses: readonly Press[]): void {
    const { player, camera, score, held } = this;
    for (const { button, down } of presses) down ? held.add(button) : held.delete(button);
    // A tap can begin and end inside one step.
    const pressed = (wanted: Button): boolean =>
      presses.some(({ button, down }) => down && button === wanted);
    if (pressed("jump")) player.sinceJumpPress = 0;

    this.run(dt);
    this.jumpAndFall(dt);
    this.shoot(dt, held.has("fire") || pressed("fire"));
    this.flyDrones(dt);
    smoothVector(camera, this.cameraTarget(), CAMERA_HALF_LIFE, dt, 0.001);
    score.won ||= player.x >= FLAG_X;
    if (!score.won) score.seconds += dt;

    for (const thing of [player, camera, ...this.bullets, ...this.drones]) thing.shown.set(thing);
    if (player.y < PIT_Y || this.drones.some((drone) => touch(drone, player, 0.75))) this.respawn();
  }

  private run(dt: number): void {
    const { player, held } = this;
    const heading = Number(held.has("right")) - Number(held.has("left"));
    player.facing = heading || player.facing;
    player.vx = moveToward(player.vx, heading * RUN_SPEED, RUN_ACCELERATION, dt);
    player.x += player.vx * dt;
  }

  private jumpAndFall(dt: number): void {
    const { player } = this;
    if (player.sinceJumpPress <= GRACE && player.sinceFloor <= GRACE) {
      player.vy = JUMP_SPEED;
      player.sinceJumpPress = player.sinceFloor = Infinity;
    }
    player.sinceJumpPress += dt;
    player.sinceFloor += dt;
    const { position, velocity } = moveWithDrag(player.y, player.vy, 0, dt, -GRAVITY);
    // By the path and not its end, so that no fall is fast enough to pass through.
    const floor = PLATFORMS.find(
      ({ left, right, top }) =>
        player.x > left - 0.4 && player.x < right + 0.4 && player.y >= top + 0.5 && position <= top + 0.5,
    );
    player.y = floor ? floor.top + 0.5 : position;
    player.vy = floor ? 0 : velocity;
    if (!floor) return;
    player.sinceFloor = 0;
    this.checkpoint = { x: Math.max(floor.left + 1, 0), y: player.y };
  }

  private shoot(dt: number, trigger: boolean): void {
    const { player, camera, score } = this;
    this.gun.update(dt);
    if (trigger && this.gun.use()) {
      this.bullets.push({
        ...thingAt(player.x + 0.5 * player.facing, player.y),
        vx: BULLET_SPEED * player.facing,
      });
      score.shots++;
    }
    for (const bullet of this.bullets) {
      bullet.x += bullet.vx * dt;
      const drone = this.drones.find((each) => !each.gone && touch(each, bullet, 0.6));
      if (!drone) continue;
      drone.gone = bullet.gone = true;
      score.hits++;
    }
    this.bullets = this.bullets.filter(({ gone, x }) => !gone && Math.abs(x - camera.x) < SIGHT + 1);
  }

  private flyDrones(dt: number): void {
    const { player, camera, score, random } = this;
    if (random() < chance(DRONES_A_SECOND, dt))
      this.drones.push(thingAt(camera.x + SIGHT + 1, 0.5 + 4 * random()));
    this.drones = this.drones.filter(({ gone }) => !gone && !score.won);
    for (const drone of this.drones) moveTowardVector(drone, player, DRONE_SPEED, dt);
  }

  private cameraTarget(): Point {
    const { x, y, facing } = this.player;
    return { x: x + 3 * facing, y: 1.8 + 0.4 * Math.max(y, 0.5) };
  }

  private respawn(): void {
    const { player } = this;
    Object.assign(player, this.checkpoint, { vx: 0, vy: 0 });
    player.shown.teleport(player);
    this.drones = [];
    this.score.falls++;
  }
}
