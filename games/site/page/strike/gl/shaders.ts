/** Light is worked out at vertices or baked, so that a fragment costs at most two lookups. */
import { lightExtent, shadowCeiling, sun } from "../art/light";
import { Layer } from "../art/textures";

export const maxBones = 8;

const shared = `#version 300 es
precision highp float;
precision mediump sampler2DArray;
uniform sampler2DArray layers;
uniform sampler2D baked;
// The eye, ahead, up and right. The lens is how far the screen's edges are from its middle, a metre away.
uniform vec3 camera[4];
uniform vec2 lens;
// A colour, and the reciprocal of the distance at which it hides everything.
uniform vec4 haze;
const vec3 sun = vec3(${sun.join(", ")});
const vec3 sunlight = vec3(0.56, 0.49, 0.36);
vec3 skylight(vec3 normal) {
  return mix(vec3(0.72, 0.61, 0.49), vec3(0.58, 0.61, 0.7), 0.5 + 0.5 * normal.y) * (1.0 + 0.09 * normal.x);
}
float hazeAt(vec3 offset) { return min(length(offset) * haze.a, 1.0); }
`;

const vertex = `${shared}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 place;
layout(location = 3) in vec4 paint;
vec4 project(vec3 offset) {
  float depth = dot(offset, camera[1]);
  return vec4(vec2(dot(offset, camera[3]), dot(offset, camera[2])) / lens, depth * 1.0004 - 0.1, depth);
}
`;

function program(varyings: string, forVertex: string, forFragment: string, uniforms = ""): [string, string] {
  const declare = (way: string): string => uniforms + varyings.replaceAll(/[^;]+;/g, `${way} $&`);
  return [
    `${vertex}${declare("out")}\nvoid main() {${forVertex}}`,
    `${shared}${declare("in")}\nout vec4 color;\nvoid main() {${forFragment}}`,
  ];
}

export const shaders = {
  arena: program(
    "vec3 offset; vec3 uv; vec3 direct; vec3 ambient; vec4 probe;",
    `offset = position - camera[0];
    uv = place;
    direct = paint.rgb * sunlight * sqrt(max(dot(normal, sun), 0.0));
    ambient = paint.rgb * skylight(normal);
    probe = vec4((position.xz + normal.xz * 0.09) / ${2 * lightExtent}.0 + 0.5, position.y, step(0.9, normal.y - position.y));
    gl_Position = project(offset);`,
    `vec4 surface = texture(layers, uv);
    vec3 light = textureLod(baked, probe.xy, 0.0).rgb;
    float lit = mix(clamp((probe.z - light.r * ${shadowCeiling}.0) * 14.0 + 1.6, 0.0, 1.0), light.b, probe.w);
    float open = mix(light.g, 1.0, min(probe.z * 0.8, 0.85));
    color = vec4(mix(surface.rgb * (ambient + direct * lit) * open, haze.rgb * surface.a, hazeAt(offset)), surface.a);`,
  ),
  model: program(
    "vec3 shade; vec2 uv; float hidden;",
    `int bone = int(place.z) * 4;
    mat3 turn = mat3(bones[bone + 1], bones[bone + 2], bones[bone + 3]);
    vec3 offset = bones[bone] + turn * position - camera[0];
    vec3 facing = normalize(turn * normal), toEye = -normalize(offset);
    float gleam = pow(max(dot(facing, normalize(sun + toEye)), 0.0), 14.0) * lit;
    float sheen = pow(1.0 - abs(dot(facing, toEye)), 2.0) * (0.6 + 0.4 * facing.y);
    shade = paint.rgb * (skylight(facing) * (0.95 + 0.3 * facing.y) + sunlight * lit * max(dot(facing, sun), 0.0));
    shade += paint.a * (gleam * sunlight + sheen * vec3(0.26, 0.29, 0.34));
    uv = vec2(position.x + position.z * 0.3, position.y * 2.0 + position.z * 2.0) * 2.0;
    hidden = hazeAt(offset);
    gl_Position = project(offset);`,
    `color = vec4(mix(shade * (0.72 + 0.5 * texture(layers, vec3(uv, ${Layer.grain})).r), haze.rgb, hidden), 1.0);`,
    `uniform vec3 bones[${4 * maxBones}]; uniform float lit;`,
  ),
  sprite: program(
    "vec3 offset; vec3 uv; vec4 tint;",
    "offset = position - camera[0]; uv = place; tint = paint; gl_Position = project(offset);",
    "color = texture(layers, uv) * tint; color.rgb = mix(color.rgb, haze.rgb * color.a, hazeAt(offset));",
  ),
  sky: program(
    "vec3 ray;",
    `ray = camera[1] + camera[3] * position.x * lens.x + camera[2] * position.y * lens.y;
    gl_Position = vec4(position.xy, 1.0, 1.0);`,
    `vec3 way = normalize(ray);
    float height = max(way.y, 0.0), near = max(dot(way, sun), 0.0);
    vec3 air = mix(vec3(0.84, 0.86, 0.85), vec3(0.2, 0.45, 0.82), sqrt(height));
    float cloud = textureLod(layers, vec3(way.xz / (height + 0.25) * 0.22, ${Layer.grain}), 0.0).g;
    air = mix(air, vec3(1.0, 0.98, 0.95), smoothstep(0.52, 0.74, cloud) * min(height * 4.0, 0.9));
    air += vec3(1.0, 0.85, 0.55) * (0.004 / (1.003 - near));
    color = vec4(mix(air, haze.rgb, smoothstep(0.01, 0.1, haze.a)), 1.0);`,
  ),
};
