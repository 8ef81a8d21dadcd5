import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { ROOT } from "../../cli/helpers.ts";
import { expectFault, MARK, markedIn, pages, withBrowser } from "./helpers.ts";

const { file, run } = pages();
const vendor = (path) => cpSync(join(ROOT, "node_modules", path), file(`vendor/${path.replace(/.*\//, "")}`));
const loop = (body) => `<script>
let x = 0;
(function frame() {
${body}
requestAnimationFrame(frame);
})();
</script>`;

withBrowser("what is drawn", () => {
  test("an element", async () => {
    const page = `<div id="ship" style="position: absolute; width: 30px; height: 30px; background: red"></div>${loop(`x += 3; ${MARK}\nship.style.left = x + "px";`)}`;
    const report = await run(page);
    expectFault(report, page);
    expect(report.findings[0].what).toBe("the element #ship");
  });

  test("an SVG shape that turns", async () => {
    const page = `<svg width="400" height="400"><rect id="vane" x="150" y="190" width="100" height="20"/></svg>${loop(`x += 1; ${MARK}\nvane.setAttribute("transform", "rotate(" + x + " 200 200)");`)}`;
    expectFault(await run(page), page);
  });

  test("CSS and Web Animations, and their events, follow the virtual clock", async () => {
    const page = `<style>p { width: 30px } #a { animation: slide 1s linear } @keyframes slide { to { translate: 500px } }</style>
      <p id="a">a</p><p id="b">b</p><p id="c">c</p>
      <script>b.animate({ opacity: [1, 0] }, 1500); a.onanimationend = () => requestAnimationFrame(frame);
      let x = 0; function frame() { c.style.marginLeft = (x += 3) + "px"; requestAnimationFrame(frame); }</script>`;
    const { findings, message } = await run(page);
    expect(
      findings.map(({ what }) => what),
      message,
    ).toEqual(['the text "c" in #c']);
    expect(findings[0].at).toBeCloseTo(1, 0);
    expect(findings[0].at).toBeGreaterThan(0.9);
  });

  test("a WebGL 1 uniform", async () => {
    const page = `<canvas id="view"></canvas><script>
      const gl = view.getContext("webgl"), program = gl.createProgram();
      for (const [type, text] of [[gl.VERTEX_SHADER, "uniform float shift; void main() { gl_Position = vec4(sin(shift), 0, 0, 1); gl_PointSize = 9.; }"], [gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"]]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, text); gl.compileShader(shader); gl.attachShader(program, shader);
      }
      gl.linkProgram(program); gl.useProgram(program);
      </script>${loop(`x += 0.02; ${MARK}\ngl.uniform1f(gl.getUniformLocation(program, "shift"), x); gl.drawArrays(gl.POINTS, 0, 1);`)}`;
    expectFault(await run(page), page);
  });
});

withBrowser("real engines", () => {
  const ENGINES = {
    Phaser: {
      files: ["phaser/dist/phaser.js"],
      steps: ["2", "0.12 * delta"],
      page: (step) => `<body><script src="vendor/phaser.js"></script><script>
        let ship;
        new Phaser.Game({ type: Phaser.WEBGL, width: 800, height: 300, physics: { default: "arcade" }, scene: {
          create() { ship = this.add.image(20, 50, "__MISSING"); this.physics.add.image(20, 200, "__WHITE").setScale(20).setVelocityX(90); },
          update(time, delta) {
            ship.x += ${step}; ${MARK}
          } } });</script>`,
    },
    PixiJS: {
      files: ["pixi.js/dist/pixi.js"],
      steps: ["2", "2 * ticker.deltaTime"],
      page: (step) => `<body><script src="vendor/pixi.js"></script><script type="module">
        const app = new PIXI.Application();
        await app.init({ width: 800, height: 300, preference: "webgl" });
        document.body.append(app.canvas);
        const ship = app.stage.addChild(new PIXI.Sprite({ texture: PIXI.Texture.WHITE, width: 30, height: 30 }));
        app.ticker.add((ticker) => {
          ship.x += ${step}; ${MARK}
        });</script>`,
    },
    "three.js": {
      files: ["three/build/three.module.js", "three/build/three.core.js"],
      steps: ["0.02", "1.2 * timer.update().getDelta()"],
      page: (step) => `<body><script type="module">
        import * as THREE from "./vendor/three.module.js";
        const [renderer, scene, camera, timer] = [new THREE.WebGLRenderer(), new THREE.Scene(), new THREE.PerspectiveCamera(), new THREE.Timer()];
        const ship = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial());
        scene.add(ship);
        camera.position.z = 4;
        document.body.append(renderer.domElement);
        renderer.setAnimationLoop(() => {
          ship.rotateY(${step}); ${MARK}
          renderer.render(scene, camera);
        });</script>`,
    },
  };

  test.each(Object.entries(ENGINES))("%s", async (_name, { files, steps, page }) => {
    files.forEach(vendor);
    const report = await run(page(steps[0]));
    expectFault(report, page(steps[0]));
    expect(report.findings[0].what).toMatch(/^the ship /);
    const { verdict, message } = await run(page(steps[1]));
    expect(verdict, message).toBe("close");
  });
});

withBrowser("projects", () => {
  test("a minified bundle's line is found in its TypeScript", async () => {
    const source = `interface Point {\n  x: number;\n}\n\nexport function advance(ball: Point): void {\n  ball.x += 2; ${MARK}\n}\n`;
    cpSync(file("ball.ts", source), file("bundled/src/ball.ts"));
    file(
      "bundled/src/main.ts",
      `import { advance } from "./ball.ts";
      const [pen, ball] = [document.querySelector("canvas")!.getContext("2d")!, { x: 0 }];
      (function frame(): void { advance(ball); pen.reset(); pen.fillRect(ball.x, 9, 20, 20); requestAnimationFrame(frame); })();`,
    );
    file(
      "bundled/index.html",
      '<canvas width="900"></canvas><script type="module" src="./src/main.ts"></script>',
    );
    expect((await audit(file("bundled"), { seconds: 0.5 })).message).toMatch(
      /^inconclusive[\s\S]*cannot run src\/main.ts as it is/,
    );
    await build({ root: file("bundled"), configFile: false, logLevel: "error", build: { sourcemap: true } });
    expectFault(await audit(file("bundled/dist"), { seconds: 2 }), source, { file: "src/ball.ts" });
  });

  test("the example game passes on a dev server, and fails on the line that is broken", async ({
    onTestFinished,
  }) => {
    cpSync(join(ROOT, "examples/platformer"), file("platformer"), { recursive: true });
    for (const part of ["package.json", "dist/time"])
      cpSync(join(ROOT, part), file(`platformer/node_modules/timestep-lab/${part}`), { recursive: true });
    async function audited() {
      const vite = await (
        await createServer({ root: file("platformer"), configFile: false, logLevel: "error" })
      ).listen(0);
      onTestFinished(() => vite.close());
      const keys = ["ArrowRight@0.3+1.2", "Space@0.8", "KeyX@1.6+0.8"];
      return audit(vite.resolvedUrls.local[0], { keys, seconds: 4, offline: true });
    }
    const sound = await audited();
    expect(sound.verdict, sound.message).toBe("close");

    const broken = readFileSync(file("platformer/draw.ts"), "utf8").replace(
      "  drawScenery(pen, camera",
      `  for (const bullet of game.bullets) bullet.y += 0.03; ${MARK}\n$&`,
    );
    file("platformer/draw.ts", broken);
    const { verdict, findings, message } = await audited();
    expect(verdict, message).toBe("dependent");
    expect(findings[0].lines[0], message).toMatchObject({ file: "draw.ts", line: markedIn(broken) });
  });
});
