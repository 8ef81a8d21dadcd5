import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, createServer } from "vite";
import { expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { ROOT } from "../../cli/helpers.ts";
import { BUG, createAuditor, describeWithBrowser, expectBug, findBugLine } from "./helpers.ts";

const { file, auditPage } = createAuditor();
mkdirSync(file("vendor"));

/** Most of an engine's file is doc comments, which every run would download and parse. The code is unchanged. */
function copyToVendor(path) {
  const source = readFileSync(join(ROOT, "node_modules", path), "utf8");
  file(
    `vendor/${basename(path)}`,
    source.replace(/^[ \t]*\/\*\*\r?\n(?:[ \t]*\*.*\r?\n)*?[ \t]*\*\/\r?\n/gm, ""),
  );
}

const gameLoop = (body) => `<script>
let x = 0;
(function frame() {
${body}
requestAnimationFrame(frame);
})();
</script>`;

describeWithBrowser("the audit tracks", () => {
  test("an HTML element", async () => {
    const page = `<div id="ship" style="position: absolute; width: 30px; height: 30px; background: red"></div>${gameLoop(`x += 3; ${BUG}\nship.style.left = x + "px";`)}`;
    const report = await auditPage(page);
    expectBug(report, page);
    expect(report.findings[0].what).toBe("the element #ship");
  });

  test("an SVG shape that rotates", async () => {
    const page = `<svg width="400" height="400"><rect id="vane" x="150" y="190" width="100" height="20"/></svg>${gameLoop(`x += 1; ${BUG}\nvane.setAttribute("transform", "rotate(" + x + " 200 200)");`)}`;
    expectBug(await auditPage(page), page);
  });

  test("CSS and Web Animations, and their events, in virtual time", async () => {
    const page = `<style>p { width: 30px } #a { animation: slide 1s linear } @keyframes slide { to { translate: 500px } }</style>
      <p id="a">a</p><p id="b">b</p><p id="c">c</p>
      <script>b.animate({ opacity: [1, 0] }, 1500); a.onanimationend = () => requestAnimationFrame(frame);
      let x = 0; function frame() { c.style.marginLeft = (x += 3) + "px"; requestAnimationFrame(frame); }</script>`;
    const { findings, message } = await auditPage(page);
    expect(
      findings.map(({ what }) => what),
      message,
    ).toEqual(['the text "c" in #c']);
    // The buggy movement starts when the 1 s CSS animation ends.
    expect(findings[0].at).toBeGreaterThan(0.9);
    expect(findings[0].at).toBeLessThan(1.5);
  });

  test("a WebGL 1 uniform", async () => {
    const page = `<canvas id="view"></canvas><script>
      const gl = view.getContext("webgl"), program = gl.createProgram();
      for (const [type, text] of [[gl.VERTEX_SHADER, "uniform float shift; void main() { gl_Position = vec4(sin(shift), 0, 0, 1); gl_PointSize = 9.; }"], [gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"]]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, text); gl.compileShader(shader); gl.attachShader(program, shader);
      }
      gl.linkProgram(program); gl.useProgram(program);
      </script>${gameLoop(`x += 0.02; ${BUG}\ngl.uniform1f(gl.getUniformLocation(program, "shift"), x); gl.drawArrays(gl.POINTS, 0, 1);`)}`;
    expectBug(await auditPage(page), page);
  });
});

describeWithBrowser("a game made with a real engine", () => {
  const ENGINES = {
    Phaser: {
      files: ["phaser/dist/phaser.js"],
      perFrame: "2",
      perSecond: "0.12 * delta",
      createPage: (step) => `<body><script src="vendor/phaser.js"></script><script>
        let ship;
        new Phaser.Game({ type: Phaser.WEBGL, width: 800, height: 300, physics: { default: "arcade" }, scene: {
          create() { ship = this.add.image(20, 50, "__MISSING"); this.physics.add.image(20, 200, "__WHITE").setScale(20).setVelocityX(90); },
          update(time, delta) {
            ship.x += ${step}; ${BUG}
          } } });</script>`,
    },
    PixiJS: {
      files: ["pixi.js/dist/pixi.js"],
      perFrame: "2",
      perSecond: "2 * ticker.deltaTime",
      createPage: (step) => `<body><script src="vendor/pixi.js"></script><script type="module">
        const app = new PIXI.Application();
        await app.init({ width: 800, height: 300, preference: "webgl" });
        document.body.append(app.canvas);
        const ship = app.stage.addChild(new PIXI.Sprite({ texture: PIXI.Texture.WHITE, width: 30, height: 30 }));
        app.ticker.add((ticker) => {
          ship.x += ${step}; ${BUG}
        });</script>`,
    },
    "three.js": {
      files: ["three/build/three.module.js", "three/build/three.core.js"],
      perFrame: "0.02",
      perSecond: "1.2 * timer.update().getDelta()",
      createPage: (step) => `<body><script type="module">
        import * as THREE from "./vendor/three.module.js";
        const renderer = new THREE.WebGLRenderer();
        const scene = new THREE.Scene();
        const camera = new THREE.PerspectiveCamera();
        const timer = new THREE.Timer();
        const ship = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial());
        scene.add(ship);
        camera.position.z = 4;
        document.body.append(renderer.domElement);
        renderer.setAnimationLoop(() => {
          ship.rotateY(${step}); ${BUG}
          renderer.render(scene, camera);
        });</script>`,
    },
  };

  test.each(Object.entries(ENGINES))(
    "%s is dependent without dt, and close with it",
    async (_name, { files, perFrame, perSecond, createPage }) => {
      files.forEach(copyToVendor);
      const report = await auditPage(createPage(perFrame));
      expectBug(report, createPage(perFrame));
      expect(report.findings[0].what).toMatch(/^the ship /);
      const { verdict, message } = await auditPage(createPage(perSecond));
      expect(verdict, message).toBe("close");
    },
  );
});

describeWithBrowser("a project with a build step", () => {
  test("a bug in a minified bundle is traced to its TypeScript source, which cannot be audited unbuilt", async () => {
    const source = `interface Point {\n  x: number;\n}\n\nexport function advance(ball: Point): void {\n  ball.x += 2; ${BUG}\n}\n`;
    cpSync(file("ball.ts", source), file("bundled/src/ball.ts"));
    file(
      "bundled/src/main.ts",
      `import { advance } from "./ball.ts";
      const ctx = document.querySelector("canvas")!.getContext("2d")!;
      const ball = { x: 0 };
      (function frame(): void { advance(ball); ctx.reset(); ctx.fillRect(ball.x, 9, 20, 20); requestAnimationFrame(frame); })();`,
    );
    file(
      "bundled/index.html",
      '<canvas width="900"></canvas><script type="module" src="./src/main.ts"></script>',
    );
    expect((await audit(file("bundled"), { seconds: 0.5 })).message).toMatch(
      /^inconclusive[\s\S]*cannot run src\/main\.ts without a build step/,
    );
    await build({ root: file("bundled"), configFile: false, logLevel: "error", build: { sourcemap: true } });
    expectBug(await audit(file("bundled/dist"), { seconds: 2 }), source, { file: "src/ball.ts" });
  });

  test("the example game passes on a dev server, and a bug added to it is traced to its line", async ({
    onTestFinished,
  }) => {
    cpSync(join(ROOT, "examples/platformer"), file("platformer"), { recursive: true });
    for (const path of ["package.json", "dist/time"])
      cpSync(join(ROOT, path), file(`platformer/node_modules/timestep-lab/${path}`), { recursive: true });
    async function auditDevServer() {
      const vite = await (
        await createServer({ root: file("platformer"), configFile: false, logLevel: "error" })
      ).listen(0);
      onTestFinished(() => vite.close());
      const keys = ["ArrowRight@0.3+1.2", "Space@0.8", "KeyX@1.6+0.8"];
      return audit(vite.resolvedUrls.local[0], { keys, seconds: 4, offline: true });
    }
    const original = await auditDevServer();
    expect(original.verdict, original.message).toBe("close");

    const broken = readFileSync(file("platformer/draw.ts"), "utf8").replace(
      "  drawScenery(context, camera",
      `  for (const bullet of game.bullets) bullet.y += 0.03; ${BUG}\n$&`,
    );
    file("platformer/draw.ts", broken);
    const { verdict, findings, message } = await auditDevServer();
    expect(verdict, message).toBe("dependent");
    expect(findings[0].lines[0], message).toMatchObject({ file: "draw.ts", line: findBugLine(broken) });
  });
});
