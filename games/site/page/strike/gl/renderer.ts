import { lightSize } from "../art/light";
import { layerSize, paintLayers } from "../art/textures";
import { Pose } from "./math";
import { shaders } from "./shaders";
import { type Paint, Shape, vertexLayout } from "./shape";

type Pass = keyof typeof shaders;
type Uniform = "camera" | "lens" | "haze" | "bones" | "lit" | "baked";

interface Program {
  handle: WebGLProgram;
  uniforms: Map<Uniform, WebGLUniformLocation | null>;
}

interface Mesh {
  array: WebGLVertexArrayObject;
  buffer: WebGLBuffer;
  count: number;
}

export interface Lens {
  pose: Pose;
  /** The tangent of half the vertical field of view. */
  spread: number;
  haze: Paint;
}

const stride = vertexLayout.reduce((sum, size) => sum + size);
const flatten = (pose: Pose): number[] => [...pose.at, ...pose.ahead, ...pose.up, ...pose.right];

/** All the WebGL. A shape is uploaded when it is first drawn and then kept, so make shapes once, and not for each entity. */
export class Renderer {
  private readonly programs = new Map<Pass, Program>();
  private readonly meshes = new Map<Shape, Mesh>();
  private readonly screen = new Shape();
  private lens: Lens = { pose: new Pose(), spread: 1, haze: [0, 0, 0, 0] };
  private current: Pass | undefined;

  /** Returns nothing if the browser has no WebGL2. */
  static open(canvas: HTMLCanvasElement): Renderer | undefined {
    const probe = document.createElement("canvas").getContext("webgl2");
    const chip = probe?.getParameter(probe.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER);
    probe?.getExtension("WEBGL_lose_context")?.loseContext();
    const software = /swiftshader|llvmpipe|software|basic render/i.test(String(chip));
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: !software, powerPreference: "high-performance" });
    return gl ? new Renderer(canvas, gl, software) : undefined;
  }

  private constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly gl: WebGL2RenderingContext,
    readonly software: boolean,
  ) {
    this.screen.quad([-1, -1, 0], [2, 0, 0], [0, 2, 0], [1, 1, 1, 1]);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

    const [layers, kind] = [paintLayers(), gl.TEXTURE_2D_ARRAY];
    gl.bindTexture(kind, gl.createTexture());
    gl.texStorage3D(kind, Math.log2(layerSize) + 1, gl.RGBA8, layerSize, layerSize, layers.length);
    layers.forEach((pixels, i) => {
      gl.texSubImage3D(kind, 0, 0, 0, i, layerSize, layerSize, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    });
    gl.generateMipmap(kind);
    gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, software ? gl.LINEAR_MIPMAP_NEAREST : gl.LINEAR_MIPMAP_LINEAR);
    const sharp = !software && gl.getExtension("EXT_texture_filter_anisotropic");
    if (sharp) gl.texParameterf(kind, sharp.TEXTURE_MAX_ANISOTROPY_EXT, gl.getParameter(sharp.MAX_TEXTURE_MAX_ANISOTROPY_EXT));
  }

  setLight(pixels: Uint8ClampedArray): void {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, lightSize, lightSize, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  }

  /** Fits the picture to the canvas, with so many pixels for each CSS pixel. */
  resize(density: number): void {
    const { canvas } = this;
    const [width, height] = [Math.ceil(innerWidth * density), Math.ceil(innerHeight * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.gl.viewport(0, 0, width, height);
  }

  /** Starts to draw over all that has been drawn. */
  look(lens: Lens): void {
    this.lens = lens;
    this.current = undefined;
    this.gl.depthMask(true);
    this.gl.clear(this.gl.DEPTH_BUFFER_BIT);
  }

  arena(shape: Shape, blended = false): void {
    this.use("arena", blended);
    this.draw(shape);
  }

  /** `lit` is the share of the sun that reaches it. */
  model(shape: Shape, bones: Pose[], lit: number): void {
    const { uniforms } = this.use("model", false);
    this.gl.uniform3fv(uniforms.get("bones") ?? null, bones.flatMap(flatten));
    this.gl.uniform1f(uniforms.get("lit") ?? null, lit);
    this.draw(shape);
  }

  sky(): void {
    this.use("sky", false);
    this.draw(this.screen);
  }

  /** Draws a shape that is filled anew for each frame, and empties it. */
  sprites(shape: Shape): void {
    if (!shape.numbers.length) return;
    this.use("sprite", true);
    this.draw(shape, true);
    shape.numbers.length = 0;
  }

  private use(pass: Pass, blended: boolean): Program {
    const { gl, lens, canvas } = this;
    const program = this.programs.get(pass) ?? this.compile(pass);
    if (blended) gl.enable(gl.BLEND);
    else gl.disable(gl.BLEND);
    gl.depthMask(!blended);
    if (this.current === pass) return program;
    this.current = pass;
    gl.useProgram(program.handle);
    const at = (name: Uniform): WebGLUniformLocation | null => program.uniforms.get(name) ?? null;
    gl.uniform3fv(at("camera"), flatten(lens.pose));
    gl.uniform2f(at("lens"), (lens.spread * canvas.width) / canvas.height, lens.spread);
    gl.uniform4f(at("haze"), ...lens.haze);
    gl.uniform1i(at("baked"), 1);
    return program;
  }

  private compile(pass: Pass): Program {
    const { gl } = this;
    const handle = gl.createProgram();
    const logs = shaders[pass].map((source, i) => {
      const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
      if (!shader) return "";
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(handle);
    if (!gl.getProgramParameter(handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`the ${pass} shader does not compile: ${logs.join("")}${gl.getProgramInfoLog(handle)}`);
    }
    const names: Uniform[] = ["camera", "lens", "haze", "bones", "lit", "baked"];
    const program = { handle, uniforms: new Map(names.map((name) => [name, gl.getUniformLocation(handle, name)])) };
    this.programs.set(pass, program);
    return program;
  }

  private draw(shape: Shape, changed = false): void {
    const { gl } = this;
    const known = this.meshes.get(shape);
    const mesh = known ?? { array: gl.createVertexArray(), buffer: gl.createBuffer(), count: 0 };
    gl.bindVertexArray(mesh.array);
    if (changed || !known) {
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(shape.numbers), changed ? gl.STREAM_DRAW : gl.STATIC_DRAW);
      mesh.count = shape.numbers.length / stride;
    }
    if (!known) {
      this.meshes.set(shape, mesh);
      let offset = 0;
      vertexLayout.forEach((size, i) => {
        gl.enableVertexAttribArray(i);
        gl.vertexAttribPointer(i, size, gl.FLOAT, false, stride * 4, offset * 4);
        offset += size;
      });
    }
    gl.drawArrays(gl.TRIANGLES, 0, mesh.count);
  }
}
