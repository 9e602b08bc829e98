# The field of balls. Z is up, and the ground goes from -80 to 80. A ball is red unless its Claim says team 2.
#
# The centrepiece and its moons were placed on purpose. The rest were scattered by a program with a
# random seed, one to each square of a grid, and rounded. Nothing makes them again, so edit any of them.
version: 1
game: squiggle
entities:
  - name: ball
    kind: ball
    Transform: {Pos: [0, 0, 3.36], Scale: [2.4, 2.4, 2.4]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4"}

  # An orbit sets a ball's X and Y. Its Speed is in radians a second.
  - name: moon1
    kind: ball
    Transform: {Pos: [0, 0, 3], Scale: [0.8, 0.8, 0.8]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Amp1: 0.16, Repeats1: 3, Amp2: 0}
    Claim: {Team: 2}
    orbit: {Radius: 5.5, Angle: 0deg, Speed: 0.7}
  - name: moon2
    kind: ball
    Transform: {Pos: [0, 0, 4], Scale: [0.8, 0.8, 0.8]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Amp1: 0.16, Repeats1: 5, Amp2: 0}
    Claim: {Team: 2}
    orbit: {Radius: 5.5, Angle: 120deg, Speed: 0.7}
  - name: moon3
    kind: ball
    Transform: {Pos: [0, 0, 5], Scale: [0.8, 0.8, 0.8]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Amp1: 0.16, Repeats1: 7, Amp2: 0}
    Claim: {Team: 2}
    orbit: {Radius: 5.5, Angle: 240deg, Speed: 0.7}

  # Round balls that stand still.
  - kind: ball
    Transform: {Pos: [-74.8, -73.1, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.22, Freq1: 0.4, Repeats1: 7, Amp2: 0.04, Freq2: 0.4, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-74, -46.5, 2.4], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.09, Freq1: 0.6, Repeats1: 6, Amp2: 0.08, Freq2: -0.6, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-76.8, -34.9, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.28, Freq1: -0.1, Repeats1: 4, Amp2: 0.05, Freq2: 0.8, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-76.9, -24.7, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.12, Freq1: 0.5, Repeats1: 4, Amp2: 0.07, Freq2: 1.3, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-74.1, 66.2, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.28, Freq1: 0.2, Repeats1: 7, Amp2: 0.06, Freq2: -0.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-64.6, 6.1, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.27, Freq1: -0.7, Repeats1: 7, Amp2: 0.04, Freq2: 0, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-62.6, 16.7, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.16, Freq1: -0.6, Repeats1: 3, Amp2: 0.05, Freq2: 0.1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-56.3, -75.1, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.11, Freq1: -0.2, Amp2: 0.07, Freq2: -0.6, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-53, -54.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.15, Freq1: -0.6, Amp2: 0.06, Freq2: 0.5, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-53.5, -33.2, 2.1], Scale: [1.55, 1.55, 1.55]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.29, Freq1: -0.6, Amp2: 0.08, Freq2: 0.9, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [-55.3, 3.5, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.13, Freq1: 0.5, Repeats1: 6, Amp2: 0.05, Freq2: 1.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-55, 35.2, 2.3], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.28, Freq1: -0.4, Repeats1: 7, Amp2: 0.05, Freq2: -0.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-57.4, 57.4, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.12, Freq1: 0.3, Repeats1: 4, Amp2: 0.06, Freq2: -0.9, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-45, -73.8, 1.7], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.21, Freq1: -0.8, Repeats1: 3, Amp2: 0.07, Freq2: -1.3, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-42.5, -63.8, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.11, Freq1: -0.4, Repeats1: 4, Amp2: 0.06, Freq2: -0.7, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-43.9, -53.1, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.15, Freq1: -0.5, Repeats1: 7, Amp2: 0.08, Freq2: 1.5, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [-45.1, -47.1, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.24, Freq1: -0.4, Repeats1: 6, Amp2: 0.07, Freq2: -0.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-42.6, -33.4, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.18, Freq1: 0.7, Repeats1: 4, Amp2: 0.03, Freq2: 0.8, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-46, -23.7, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.13, Freq1: -0.7, Repeats1: 4, Amp2: 0.08, Freq2: -1, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-44.6, 23.5, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.15, Freq1: 0.1, Repeats1: 3, Amp2: 0.09, Freq2: 0.2, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-42.8, 35.8, 2.8], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.17, Freq1: 0.5, Repeats1: 4, Amp2: 0.04, Freq2: 1.5, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-42.9, 64.2, 1.5], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.09, Freq1: 0.6, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-35.4, 16.1, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.13, Freq1: 0.7, Repeats1: 4, Amp2: 0.05, Freq2: 1, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-37.1, 24.2, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.28, Freq1: 0, Repeats1: 4, Amp2: 0.04, Freq2: -1.1, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-35.9, 53, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.25, Freq1: 0.1, Repeats1: 7, Amp2: 0.02, Freq2: 0.8, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [-23, -35.8, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.1, Freq1: 0.4, Repeats1: 3, Amp2: 0.05, Freq2: -1.1, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-25.1, -16.9, 2.4], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.22, Freq1: -0.5, Repeats1: 3, Amp2: 0.07, Freq2: 1.1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-25.9, -7.1, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.1, Freq1: -0.7, Repeats1: 6, Amp2: 0.09, Freq2: -1.1, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-25.2, 13.3, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.27, Freq1: -0.3, Repeats1: 3, Amp2: 0.08, Freq2: -1.4, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-22.8, 33, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.12, Freq1: -0.5, Repeats1: 7, Amp2: 0.04, Freq2: 1.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-23.2, 56.7, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.28, Freq1: 0, Repeats1: 7, Amp2: 0.06, Freq2: 1.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-17.4, -36.7, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.12, Freq1: 0.2, Repeats1: 7, Amp2: 0.08, Freq2: -1.2, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-16.8, -16, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.1, Freq1: 0, Repeats1: 7, Amp2: 0.08, Freq2: -0.5, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [-17.2, 7.4, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.17, Freq1: -0.1, Repeats1: 3, Amp2: 0.02, Freq2: 0.2, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-13.4, 16, 2.3], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.25, Freq1: -0.3, Repeats1: 4, Amp2: 0.03, Freq2: -0.7, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-12.8, 27, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.16, Freq1: 0.3, Repeats1: 4, Amp2: 0.08, Freq2: -0.2, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-13.2, 56.8, 2.8], Scale: [2, 2, 2]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.26, Freq1: 0.1, Repeats1: 6, Amp2: 0.05, Freq2: 1, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-3.2, -35.4, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.13, Freq1: -0.7, Repeats1: 6, Amp2: 0.08, Freq2: 0.5, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-3.3, -14.5, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.16, Freq1: -0.6, Amp2: 0.05, Freq2: 1.4, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-5.8, 15.3, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.2, Freq1: -0.8, Repeats1: 3, Amp2: 0.08, Freq2: 1.2, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-6.9, 47.4, 1.8], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.28, Freq1: 0.7, Amp2: 0.07, Freq2: -1.2, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [5.3, -52.8, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.23, Freq1: 0.2, Repeats1: 6, Amp2: 0.03, Freq2: 0.5, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [7.3, -32.9, 2.8], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.11, Freq1: 0.2, Amp2: 0.04, Freq2: -0.1, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [5.7, -25.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.2, Freq1: 0.6, Repeats1: 6, Amp2: 0.07, Freq2: 0.3, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [3.9, -15.3, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.18, Freq1: 0.6, Repeats1: 4, Amp2: 0.02, Freq2: -0.5, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [7.1, 63.9, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.12, Freq1: -0.5, Repeats1: 3, Amp2: 0.04, Freq2: 0.2, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [13.1, -64.8, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.21, Freq1: -0.4, Repeats1: 6, Amp2: 0.05, Freq2: -0.3, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [13, -15.8, 1.8], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.27, Freq1: 0.6, Amp2: 0.02, Freq2: 0.9, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [13, -3.5, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.22, Freq1: 0.8, Amp2: 0.08, Freq2: 0.5, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [16.6, 34.4, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.29, Freq1: 0.7, Repeats1: 3, Amp2: 0.02, Freq2: -1.1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [27.4, -74.8, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.17, Freq1: 0.4, Repeats1: 4, Amp2: 0.08, Freq2: -0.5, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [25.6, 24, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.14, Freq1: -0.4, Amp2: 0.04, Freq2: 1, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [26.8, 34.3, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.22, Freq1: -0.8, Repeats1: 7, Amp2: 0.08, Freq2: -0.5, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [26.6, 56.6, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.23, Freq1: 0.4, Amp2: 0.08, Freq2: -0.1, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [33.7, -73.3, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.11, Freq1: 0.4, Amp2: 0.04, Freq2: -0.8, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [36.2, -16.2, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.09, Freq1: -0.7, Repeats1: 6, Amp2: 0.06, Freq2: -0.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [36.7, 73.1, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.17, Freq1: 0.6, Repeats1: 4, Amp2: 0.04, Freq2: 0.3, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [44, -73.4, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.23, Freq1: 0.4, Repeats1: 7, Amp2: 0.03, Freq2: -0.5, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [44.3, -33, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.14, Freq1: 0.1, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [44.8, 14, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.24, Freq1: 0.1, Repeats1: 6, Amp2: 0.03, Freq2: -0.9, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [43.3, 54.7, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.29, Freq1: 0.2, Repeats1: 4, Amp2: 0.07, Freq2: 0.7, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [56.1, -26.1, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.11, Freq1: -0.2, Amp2: 0.05, Freq2: 0.5, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [56.1, 4.5, 2.6], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.18, Freq1: 0.6, Repeats1: 4, Amp2: 0.04, Freq2: 0.8, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [56.9, 13.8, 2.5], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.24, Freq1: 0.6, Repeats1: 6, Amp2: 0.06, Freq2: -1.4, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [52.9, 22.8, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.17, Freq1: 0.4, Repeats1: 3, Amp2: 0.02, Freq2: 0.8, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [57.1, 75.1, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.27, Freq1: 0.1, Repeats1: 7, Amp2: 0.02, Freq2: -0.8, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [63.9, -45.5, 1.7], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.13, Freq1: -0.2, Repeats1: 4, Amp2: 0.04, Freq2: -1.3, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [63.7, -13.2, 1.5], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.12, Freq1: 0.5, Repeats1: 4, Amp2: 0.08, Freq2: -1.2, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [62.7, 13.2, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.09, Freq1: 0.1, Repeats1: 4, Amp2: 0.08, Freq2: -1.2, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [63.6, 26.1, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.16, Freq1: 0.1, Amp2: 0.04, Freq2: 0.8, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [63.4, 44.4, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.09, Freq1: 0.4, Repeats1: 6, Amp2: 0.08, Freq2: 0.9, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [67.5, 64.8, 2.8], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.2, Freq1: 0.7, Repeats1: 7, Amp2: 0.09, Freq2: -0.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [73.2, -74, 2.1], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.08, Freq1: 0.2, Amp2: 0.03, Freq2: 1.2, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [75.1, 6.5, 1.8], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.24, Freq1: 0.4, Repeats1: 7, Amp2: 0.06, Freq2: 0.6, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [72.8, 16.7, 2.4], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.17, Freq1: -0.1, Repeats1: 7, Amp2: 0.09, Freq2: 0.2, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [73.7, 47, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.24, Freq1: -0.5, Repeats1: 6, Amp2: 0.07, Freq2: 0.5, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [73.7, 64.4, 2.8], Scale: [2, 2, 2]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.23, Freq1: 0, Amp2: 0.07, Freq2: -1, Repeats2: 10}
    Claim: {Team: 2}

  # Narrow ones.
  - kind: ball
    Transform: {Pos: [-64.4, -55.7, 2.6], Scale: [1.3, 1.85, 1.85]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.26, Freq1: 0.3, Repeats1: 3, Amp2: 0.03, Freq2: -1.1, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-64.7, -43.6, 2.7], Scale: [1.35, 1.95, 1.95]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.23, Freq1: -0.6, Repeats1: 7, Amp2: 0.08, Freq2: -0.2, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-62.6, -36.8, 2.2], Scale: [1.1, 1.6, 1.6]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.12, Freq1: -0.1, Repeats1: 6, Amp2: 0.09, Freq2: 0.7, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-64, -3.7, 1.6], Scale: [0.8, 1.15, 1.15]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.19, Freq1: -0.8, Repeats1: 7, Amp2: 0.04, Freq2: 1.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-63.8, 25.4, 2.3], Scale: [1.15, 1.65, 1.65]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.26, Freq1: 0.1, Amp2: 0.06, Freq2: -0.1, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [-52.6, -43.5, 2.4], Scale: [1.2, 1.75, 1.75]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.28, Freq1: -0.1, Repeats1: 6, Amp2: 0.09, Freq2: -0.8, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-44.3, 6.5, 2.3], Scale: [1.15, 1.65, 1.65]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.23, Freq1: -0.4, Repeats1: 6, Amp2: 0.09, Freq2: 0.8, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-34.7, 63.4, 2.8], Scale: [1.4, 2, 2]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.25, Freq1: 0, Repeats1: 4, Amp2: 0.04, Freq2: 1, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-3.5, 35.1, 1.6], Scale: [0.8, 1.15, 1.15]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.27, Freq1: 0.2, Repeats1: 7, Amp2: 0.07, Freq2: -0.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-3.8, 67.3, 2.4], Scale: [1.2, 1.75, 1.75]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.09, Freq1: 0.3, Repeats1: 6, Amp2: 0.05, Freq2: -0.7, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [16.6, 53.7, 1.9], Scale: [0.95, 1.3, 1.3]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.28, Freq1: -0.5, Amp2: 0.03, Freq2: -0.8, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [17.3, 65.9, 1.7], Scale: [0.85, 1.25, 1.25]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.19, Freq1: 0.2, Amp2: 0.02, Freq2: -1.4, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [26.4, -6, 2.2], Scale: [1.1, 1.6, 1.6]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.22, Freq1: -0.5, Repeats1: 4, Amp2: 0.06, Freq2: -0.7, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [33.6, -55.2, 2.4], Scale: [1.2, 1.7, 1.7]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.16, Freq1: 0.5, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [35.7, -26.7, 2.2], Scale: [1.1, 1.55, 1.55]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.22, Freq1: 0.1, Repeats1: 3, Amp2: 0.06, Freq2: 1, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [36.3, -5.7, 2.4], Scale: [1.2, 1.75, 1.75]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.12, Freq1: -0.5, Repeats1: 6, Amp2: 0.07, Freq2: -0.8, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [46.3, -56.2, 2.3], Scale: [1.15, 1.6, 1.6]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.1, Freq1: 0.8, Amp2: 0.05, Freq2: -0.1, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [42.6, -24.5, 1.9], Scale: [0.95, 1.35, 1.35]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.19, Freq1: -0.4, Repeats1: 6, Amp2: 0.07, Freq2: -0.4, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [54.5, -15.2, 2], Scale: [1, 1.45, 1.45]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.1, Freq1: -0.3, Repeats1: 4, Amp2: 0.05, Freq2: 1.5, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [52.7, 44.6, 2.8], Scale: [1.4, 2, 2]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.2, Freq1: 0.5, Repeats1: 3, Amp2: 0.03, Freq2: -0.8, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [56.2, 55.3, 1.6], Scale: [0.8, 1.15, 1.15]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.22, Freq1: 0, Amp2: 0.08, Freq2: 0.2, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [64.9, -64, 1.7], Scale: [0.85, 1.2, 1.2]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.12, Freq1: -0.6, Repeats1: 7, Amp2: 0.07, Freq2: 0.9, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [64.3, -35.9, 2], Scale: [1, 1.45, 1.45]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.2, Freq1: 0.2, Amp2: 0.04, Freq2: -0.9, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [73.4, -2.6, 1.7], Scale: [0.85, 1.25, 1.25]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.15, Freq1: -0.4, Repeats1: 4, Amp2: 0.03, Freq2: -0.9, Repeats2: 8}
    Claim: {Team: 2}

  # Polygons.
  - kind: ball
    Transform: {Pos: [-74.1, -52.7, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 6, Amp1: 0.21, Freq1: 0.5, Repeats1: 2, Amp2: 0, Freq2: 1.1, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-73.2, -2.8, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 6, Amp1: 0.13, Freq1: -0.2, Repeats1: 2, Amp2: 0, Freq2: 0.7, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-77.2, 13.3, 2.5], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 7, Amp1: 0.09, Freq1: 0.4, Repeats1: 2, Amp2: 0, Freq2: 1.3, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [-64.8, 64.5, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 8, Amp1: 0.27, Freq1: -0.2, Repeats1: 2, Amp2: 0, Freq2: -0.3, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-55.1, -14.4, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 9, Amp1: 0.24, Freq1: 0.3, Repeats1: 2, Amp2: 0, Freq2: -0.7, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-54.8, 63.6, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 9, Amp1: 0.23, Freq1: 0.2, Repeats1: 2, Amp2: 0, Freq2: -0.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-36, -75.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 6, Amp1: 0.13, Freq1: 0.7, Repeats1: 2, Amp2: 0, Freq2: 0.1, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-34.6, -45.2, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 6, Amp1: 0.13, Freq1: 0.2, Repeats1: 2, Amp2: 0, Freq2: 0.4, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-37.5, -26.6, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 8, Amp1: 0.27, Freq1: -0.6, Repeats1: 2, Amp2: 0, Freq2: 0.6, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-32.8, -6.1, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 5, Amp1: 0.22, Freq1: 0.1, Repeats1: 2, Amp2: 0, Freq2: 0.7, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-35.6, 73.3, 2.8], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 7, Amp1: 0.15, Freq1: 0, Repeats1: 2, Amp2: 0, Freq2: -1.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-25.4, 3.5, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 6, Amp1: 0.26, Freq1: -0.2, Repeats1: 2, Amp2: 0, Freq2: -1, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-12.6, -56.5, 1.4], Scale: [1, 1, 1]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 5, Amp1: 0.24, Freq1: -0.5, Repeats1: 2, Amp2: 0, Freq2: 1.2, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-12.9, -25.6, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 5, Amp1: 0.27, Freq1: -0.6, Repeats1: 2, Amp2: 0, Freq2: 0.8, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [-15.1, 42.7, 2.6], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 7, Amp1: 0.19, Freq1: 0.7, Repeats1: 2, Amp2: 0, Freq2: -1.1, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-5.1, -43.4, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 7, Amp1: 0.17, Freq1: 0.6, Repeats1: 2, Amp2: 0, Freq2: -0.2, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [4.3, 44.3, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 9, Amp1: 0.09, Freq1: 0.5, Repeats1: 2, Amp2: 0, Freq2: 0, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [6.8, 73.2, 2.2], Scale: [1.55, 1.55, 1.55]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 6, Amp1: 0.16, Freq1: -0.8, Repeats1: 2, Amp2: 0, Freq2: -1.2, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [17.3, -26.7, 1.5], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 8, Amp1: 0.11, Freq1: 0, Repeats1: 2, Amp2: 0, Freq2: -1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [34.6, -43.4, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 7, Amp1: 0.29, Freq1: -0.6, Repeats1: 2, Amp2: 0, Freq2: 0.5, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [47.4, -47, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 8, Amp1: 0.24, Freq1: -0.6, Repeats1: 2, Amp2: 0, Freq2: 0.8, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [43.3, -7.4, 1.4], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 9, Amp1: 0.1, Freq1: 0.2, Repeats1: 2, Amp2: 0, Freq2: -0.5, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [46, 36.4, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 5, Amp1: 0.19, Freq1: 0.8, Repeats1: 2, Amp2: 0, Freq2: 0.1, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [52.7, -44.4, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 5, Amp1: 0.25, Freq1: 0.8, Repeats1: 2, Amp2: 0, Freq2: 1.1, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [66.9, -74.8, 2.5], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 9, Amp1: 0.26, Freq1: -0.2, Repeats1: 2, Amp2: 0, Freq2: -0.3, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [67.5, -25, 2.3], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 5, Amp1: 0.13, Freq1: -0.1, Repeats1: 2, Amp2: 0, Freq2: -0.9, Repeats2: 10}

  # Those that keep their own heading, and do not face the camera.
  - kind: ball
    Transform: {Pos: [-73.4, -14.5, 2.4], Rot: [0, 0, 1, -51deg], Scale: [1.7, 1.7, 1.7]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.27, Freq1: 0, Repeats1: 6, Amp2: 0.02, Freq2: -0.5, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-73.2, 22.9, 2.1], Rot: [0, 0, 1, 41deg], Scale: [1.5, 1.5, 1.5]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.22, Freq1: -0.3, Repeats1: 7, Amp2: 0.03, Freq2: -0.9, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-75.3, 76.6, 1.9], Rot: [0, 0, 1, -48deg], Scale: [1.35, 1.35, 1.35]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.17, Freq1: 0, Repeats1: 7, Amp2: 0.05, Freq2: 1.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-63.8, 35.6, 2.3], Rot: [0, 0, 1, 8deg], Scale: [1.65, 1.65, 1.65]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.17, Freq1: 0.7, Repeats1: 4, Amp2: 0.02, Freq2: -1.2, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-52.7, 13.9, 2.7], Rot: [0, 0, 1, -28deg], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.17, Freq1: 0.6, Repeats1: 6, Amp2: 0.05, Freq2: 1.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-53.5, 45.8, 2.7], Rot: [0, 0, 1, 44deg], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.29, Freq1: 0.1, Repeats1: 6, Amp2: 0.06, Freq2: 0.2, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-44.5, -6.3, 1.7], Rot: [0, 0, 1, -51deg], Scale: [1.25, 1.25, 1.25]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.12, Freq1: -0.3, Repeats1: 6, Amp2: 0.07, Freq2: -0.8, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-43.5, 73.4, 2], Rot: [0, 0, 1, 13deg], Scale: [1.45, 1.45, 1.45]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.1, Freq1: 0.2, Repeats1: 3, Amp2: 0.06, Freq2: 1.3, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-35.3, -56.4, 1.7], Rot: [0, 0, 1, -14deg], Scale: [1.2, 1.2, 1.2]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.26, Freq1: -0.8, Repeats1: 6, Amp2: 0.02, Freq2: -0.1, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [-24.1, -66.5, 1.8], Rot: [0, 0, 1, -31deg], Scale: [1.25, 1.25, 1.25]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.09, Freq1: -0.2, Repeats1: 6, Amp2: 0.06, Freq2: 1, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-24.1, 26.4, 2.2], Rot: [0, 0, 1, 40deg], Scale: [1.55, 1.55, 1.55]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.1, Freq1: -0.7, Repeats1: 3, Amp2: 0.04, Freq2: 1.2, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-27.2, 46.5, 2.5], Rot: [0, 0, 1, 29deg], Scale: [1.8, 1.8, 1.8]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.09, Freq1: 0.5, Repeats1: 7, Amp2: 0.07, Freq2: 0.7, Repeats2: 14}
  - kind: ball
    Transform: {Pos: [-24.9, 63.8, 1.6], Rot: [0, 0, 1, 13deg], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.16, Freq1: -0.5, Repeats1: 4, Amp2: 0.07, Freq2: -1.1, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-15, -65.3, 1.7], Rot: [0, 0, 1, -52deg], Scale: [1.2, 1.2, 1.2]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.15, Freq1: -0.1, Repeats1: 6, Amp2: 0.06, Freq2: 0.7, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-16.7, -45.9, 1.5], Rot: [0, 0, 1, 29deg], Scale: [1.05, 1.05, 1.05]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.12, Freq1: 0.6, Repeats1: 3, Amp2: 0.08, Freq2: -0.1, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [-13.3, 62.8, 1.6], Rot: [0, 0, 1, 46deg], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.29, Freq1: -0.8, Repeats1: 7, Amp2: 0.03, Freq2: 1.3, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [-14.2, 74.8, 1.8], Rot: [0, 0, 1, 33deg], Scale: [1.25, 1.25, 1.25]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.13, Freq1: -0.2, Amp2: 0.08, Freq2: 1.2, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [6, -75.2, 1.6], Rot: [0, 0, 1, 52deg], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.26, Freq1: 0.4, Repeats1: 3, Amp2: 0.05, Freq2: 1.5, Repeats2: 6}
  - kind: ball
    Transform: {Pos: [13.6, -46, 1.8], Rot: [0, 0, 1, -4deg], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.21, Freq1: 0.4, Repeats1: 6, Amp2: 0.05, Freq2: -0.1, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [17.4, 44.6, 1.8], Rot: [0, 0, 1, 52deg], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.15, Freq1: -0.7, Repeats1: 4, Amp2: 0.07, Freq2: -0.3, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [22.6, -65, 2.4], Rot: [0, 0, 1, -9deg], Scale: [1.7, 1.7, 1.7]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.08, Freq1: 0.1, Repeats1: 6, Amp2: 0.07, Freq2: 1.2, Repeats2: 12}
  - kind: ball
    Transform: {Pos: [23.8, 7.4, 2.1], Rot: [0, 0, 1, -42deg], Scale: [1.45, 1.45, 1.45]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.15, Freq1: -0.4, Repeats1: 4, Amp2: 0.09, Freq2: -0.1, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [26.4, 63.5, 2.4], Rot: [0, 0, 1, 27deg], Scale: [1.7, 1.7, 1.7]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.17, Freq1: 0.5, Repeats1: 7, Amp2: 0.08, Freq2: -0.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [23.8, 75.9, 1.5], Rot: [0, 0, 1, -49deg], Scale: [1.05, 1.05, 1.05]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.19, Freq1: 0.3, Repeats1: 3, Amp2: 0.08, Freq2: 0.1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [36.1, 22.5, 2.8], Rot: [0, 0, 1, -48deg], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.2, Freq1: -0.1, Repeats1: 3, Amp2: 0.04, Freq2: -0.3, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [46.6, 26.1, 2.7], Rot: [0, 0, 1, 43deg], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.26, Freq1: -0.2, Repeats1: 3, Amp2: 0.04, Freq2: -0.8, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [44.7, 44.7, 1.9], Rot: [0, 0, 1, 1deg], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.14, Freq1: 0.7, Amp2: 0.05, Freq2: -0.6, Repeats2: 10}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [46.3, 77.3, 2.2], Rot: [0, 0, 1, 43deg], Scale: [1.55, 1.55, 1.55]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.09, Freq1: -0.3, Repeats1: 7, Amp2: 0.04, Freq2: -0.1, Repeats2: 14}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [52.9, -52.9, 2.3], Rot: [0, 0, 1, -54deg], Scale: [1.65, 1.65, 1.65]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.19, Freq1: -0.5, Repeats1: 3, Amp2: 0.04, Freq2: -0.1, Repeats2: 6}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [52.7, 67.5, 2.2], Rot: [0, 0, 1, 36deg], Scale: [1.55, 1.55, 1.55]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.15, Freq1: 0.3, Repeats1: 4, Amp2: 0.06, Freq2: 0.9, Repeats2: 8}
  - kind: ball
    Transform: {Pos: [65.2, 35.1, 2], Rot: [0, 0, 1, -19deg], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Freq1: -0.1, Repeats1: 6, Amp2: 0.07, Freq2: 1.3, Repeats2: 12}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [64.7, 57.3, 2.6], Rot: [0, 0, 1, -32deg], Scale: [1.85, 1.85, 1.85]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.1, Freq1: 0.4, Repeats1: 4, Amp2: 0.04, Freq2: -1.3, Repeats2: 8}
    Claim: {Team: 2}
  - kind: ball
    Transform: {Pos: [75.7, -23.8, 2.3], Rot: [0, 0, 1, 36deg], Scale: [1.65, 1.65, 1.65]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.21, Freq1: -0.3, Amp2: 0.05, Freq2: 0.6, Repeats2: 10}
  - kind: ball
    Transform: {Pos: [74.7, 53.6, 2.3], Rot: [0, 0, 1, 35deg], Scale: [1.6, 1.6, 1.6]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.2, Freq1: 0.2, Repeats1: 7, Amp2: 0.03, Freq2: -0.8, Repeats2: 14}
    Claim: {Team: 2}

  # Those that tumble.
  - kind: ball
    Transform: {Pos: [-73.1, -64.2, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.24, Freq1: -0.3, Repeats1: 3, Amp2: 0.03, Freq2: 1.2, Repeats2: 6}
    Claim: {Team: 2}
    tumble: {Axis: [-0.8, -0.5, 1], Speed: 0.88}
  - kind: ball
    Transform: {Pos: [-76.3, 45, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.24, Freq1: 0.8, Repeats1: 3, Amp2: 0.03, Freq2: -1.1, Repeats2: 6}
    tumble: {Axis: [-0.7, -0.9, 1], Speed: 1.13}
  - kind: ball
    Transform: {Pos: [-73.7, 53.2, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.21, Freq1: 0.3, Repeats1: 7, Amp2: 0.03, Freq2: 1.4, Repeats2: 14}
    Claim: {Team: 2}
    tumble: {Axis: [1, -0.4, 1], Speed: 1.31}
  - kind: ball
    Transform: {Pos: [-63.9, -73.4, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.12, Freq1: 0.2, Amp2: 0.04, Freq2: 0.8, Repeats2: 10}
    Claim: {Team: 2}
    tumble: {Axis: [-0.9, -0.5, 1], Speed: 1.12}
  - kind: ball
    Transform: {Pos: [-63.5, -13, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.27, Freq1: 0.3, Amp2: 0.06, Freq2: 0.6, Repeats2: 10}
    tumble: {Axis: [0.8, 0.1, 1], Speed: 1.12}
  - kind: ball
    Transform: {Pos: [-66, 57.3, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.23, Freq1: -0.1, Repeats1: 4, Amp2: 0.02, Freq2: -0.9, Repeats2: 8}
    tumble: {Axis: [0.4, -0.8, 1], Speed: 0.96}
  - kind: ball
    Transform: {Pos: [-63.6, 75.1, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.13, Freq1: 0.8, Amp2: 0.03, Freq2: 1.1, Repeats2: 10}
    Claim: {Team: 2}
    tumble: {Axis: [-0.8, 0.8, 1], Speed: 1.4}
  - kind: ball
    Transform: {Pos: [-52.7, -6.1, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.12, Freq1: 0.2, Repeats1: 6, Amp2: 0.07, Freq2: -1.3, Repeats2: 12}
    tumble: {Axis: [-0.8, 0.1, 1], Speed: 0.75}
  - kind: ball
    Transform: {Pos: [-44.2, -16.3, 1.9], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.28, Freq1: -0.4, Repeats1: 7, Amp2: 0.08, Freq2: 1.4, Repeats2: 14}
    tumble: {Axis: [-0.4, 0.5, 1], Speed: 0.82}
  - kind: ball
    Transform: {Pos: [-46.2, 15.3, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.14, Freq1: -0.8, Repeats1: 7, Amp2: 0.02, Freq2: 0.3, Repeats2: 14}
    tumble: {Axis: [-0.2, -0.3, 1], Speed: 1.23}
  - kind: ball
    Transform: {Pos: [-46.7, 45.1, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.14, Freq1: 0.6, Repeats1: 6, Amp2: 0.06, Freq2: -1, Repeats2: 12}
    tumble: {Axis: [0.3, -0.5, 1], Speed: 1.14}
  - kind: ball
    Transform: {Pos: [-26.7, -44.7, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.1, Freq1: -0.6, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    Claim: {Team: 2}
    tumble: {Axis: [-0.4, 0.8, 1], Speed: 1.28}
  - kind: ball
    Transform: {Pos: [-22.8, -25.1, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.09, Freq1: 0.5, Repeats1: 6, Amp2: 0.05, Freq2: -0.3, Repeats2: 12}
    tumble: {Axis: [0.7, 0.7, 1], Speed: 1.33}
  - kind: ball
    Transform: {Pos: [-16.2, 34.4, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.12, Freq1: -0.6, Amp2: 0.04, Freq2: 0.3, Repeats2: 10}
    Claim: {Team: 2}
    tumble: {Axis: [0.7, -0.7, 1], Speed: 1.22}
  - kind: ball
    Transform: {Pos: [-3.6, -76.2, 2.1], Scale: [1.45, 1.45, 1.45]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.12, Freq1: -0.5, Amp2: 0.04, Freq2: -0.2, Repeats2: 10}
    tumble: {Axis: [-0.2, 0, 1], Speed: 0.81}
  - kind: ball
    Transform: {Pos: [-3, -66.6, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Freq1: 0.5, Amp2: 0.06, Freq2: -0.5, Repeats2: 10}
    Claim: {Team: 2}
    tumble: {Axis: [0.3, 1, 1], Speed: 1.12}
  - kind: ball
    Transform: {Pos: [-5.4, -53.6, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.1, Freq1: 0.7, Repeats1: 7, Amp2: 0.03, Freq2: -1.2, Repeats2: 14}
    Claim: {Team: 2}
    tumble: {Axis: [-0.4, -0.7, 1], Speed: 0.77}
  - kind: ball
    Transform: {Pos: [-5.9, 27, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.29, Freq1: 0.5, Repeats1: 3, Amp2: 0.06, Freq2: 0.5, Repeats2: 6}
    tumble: {Axis: [1, -0.9, 1], Speed: 0.74}
  - kind: ball
    Transform: {Pos: [-6.5, 52.6, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.19, Freq1: -0.4, Amp2: 0.08, Freq2: 0.4, Repeats2: 10}
    tumble: {Axis: [0.3, 0.6, 1], Speed: 0.64}
  - kind: ball
    Transform: {Pos: [-6.4, 74.2, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.19, Freq1: 0.6, Repeats1: 6, Amp2: 0.03, Freq2: 1.3, Repeats2: 12}
    Claim: {Team: 2}
    tumble: {Axis: [-0.7, -0.7, 1], Speed: 0.7}
  - kind: ball
    Transform: {Pos: [7.2, 22.7, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.14, Freq1: -0.6, Repeats1: 4, Amp2: 0.03, Freq2: 1, Repeats2: 8}
    tumble: {Axis: [1, -0.1, 1], Speed: 1.17}
  - kind: ball
    Transform: {Pos: [3.9, 53.9, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.21, Freq1: -0.5, Repeats1: 4, Amp2: 0.07, Freq2: 1.3, Repeats2: 8}
    Claim: {Team: 2}
    tumble: {Axis: [0, -0.7, 1], Speed: 1.08}
  - kind: ball
    Transform: {Pos: [14.4, -33.9, 1.9], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.1, Freq1: -0.2, Repeats1: 6, Amp2: 0.02, Freq2: 0.1, Repeats2: 12}
    Claim: {Team: 2}
    tumble: {Axis: [-0.6, 0.6, 1], Speed: 0.82}
  - kind: ball
    Transform: {Pos: [14.8, 6.1, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.17, Freq1: 0.4, Repeats1: 7, Amp2: 0.04, Freq2: -0.8, Repeats2: 14}
    tumble: {Axis: [-0.6, 0.3, 1], Speed: 1.11}
  - kind: ball
    Transform: {Pos: [26.4, -33.5, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.13, Freq1: -0.3, Repeats1: 7, Amp2: 0.08, Freq2: 1.1, Repeats2: 14}
    tumble: {Axis: [0.6, 0.9, 1], Speed: 1.25}
  - kind: ball
    Transform: {Pos: [26.4, -13.4, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.25, Freq1: -0.4, Repeats1: 7, Amp2: 0.06, Freq2: 1, Repeats2: 14}
    tumble: {Axis: [0.3, -0.8, 1], Speed: 1.12}
  - kind: ball
    Transform: {Pos: [23.3, 16.9, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.13, Freq1: -0.3, Repeats1: 7, Amp2: 0.07, Freq2: 1.5, Repeats2: 14}
    tumble: {Axis: [-0.2, -0.2, 1], Speed: 0.7}
  - kind: ball
    Transform: {Pos: [23.6, 45.4, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.26, Freq1: -0.7, Repeats1: 3, Amp2: 0.07, Freq2: 1.1, Repeats2: 6}
    Claim: {Team: 2}
    tumble: {Axis: [0.8, 0, 1], Speed: 0.75}
  - kind: ball
    Transform: {Pos: [32.6, -35.5, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.22, Freq1: 0.7, Repeats1: 7, Amp2: 0.04, Freq2: 0.6, Repeats2: 14}
    Claim: {Team: 2}
    tumble: {Axis: [-0.1, -1, 1], Speed: 1.05}
  - kind: ball
    Transform: {Pos: [33.7, 32.7, 1.7], Scale: [1.25, 1.25, 1.25]}
    Ball: {FaceCamera: false, Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.12, Freq1: 0.3, Repeats1: 3, Amp2: 0.09, Freq2: 0, Repeats2: 6}
    tumble: {Axis: [-0.6, 0.6, 1], Speed: 1.23}
  - kind: ball
    Transform: {Pos: [45.1, -14.9, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.09, Freq1: -0.2, Repeats1: 4, Amp2: 0.04, Freq2: -0.9, Repeats2: 8}
    tumble: {Axis: [0.5, -0.4, 1], Speed: 0.8}
  - kind: ball
    Transform: {Pos: [47.3, 4.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.23, Freq1: -0.2, Amp2: 0.05, Freq2: 1.4, Repeats2: 10}
    tumble: {Axis: [0.7, -0.2, 1], Speed: 0.85}
  - kind: ball
    Transform: {Pos: [44.9, 63.1, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {FaceCamera: false, Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.16, Freq1: 0.6, Amp2: 0.06, Freq2: 0.9, Repeats2: 10}
    Claim: {Team: 2}
    tumble: {Axis: [0, 0.3, 1], Speed: 0.88}
  - kind: ball
    Transform: {Pos: [52.6, -36.1, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {FaceCamera: false, Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.15, Freq1: -0.3, Repeats1: 7, Amp2: 0.09, Freq2: -0.2, Repeats2: 14}
    Claim: {Team: 2}
    tumble: {Axis: [0.3, -0.8, 1], Speed: 1.13}
  - kind: ball
    Transform: {Pos: [55.1, 32.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {FaceCamera: false, Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.14, Freq1: -0.5, Repeats1: 3, Amp2: 0.04, Freq2: -1.1, Repeats2: 6}
    tumble: {Axis: [0.3, -0.5, 1], Speed: 0.7}
  - kind: ball
    Transform: {Pos: [64.6, -3.5, 2.2], Scale: [1.55, 1.55, 1.55]}
    Ball: {FaceCamera: false, Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.28, Freq1: 0.4, Repeats1: 6, Amp2: 0.04, Freq2: 0.9, Repeats2: 12}
    Claim: {Team: 2}
    tumble: {Axis: [-0.3, -0.9, 1], Speed: 1.27}
  - kind: ball
    Transform: {Pos: [77.3, -57.3, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.26, Freq1: 0.8, Repeats1: 4, Amp2: 0.06, Freq2: -0.8, Repeats2: 8}
    Claim: {Team: 2}
    tumble: {Axis: [-0.9, -0.1, 1], Speed: 1.25}
  - kind: ball
    Transform: {Pos: [77.3, 73.6, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {FaceCamera: false, Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.26, Freq1: 0.1, Repeats1: 7, Amp2: 0.03, Freq2: 0.4, Repeats2: 14}
    tumble: {Axis: [0.7, 0.3, 1], Speed: 0.86}

  # Those that circle.
  - kind: ball
    Transform: {Pos: [-72.8, 4.5, 2.4], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.23, Freq1: 0.6, Amp2: 0.03, Freq2: 1.2, Repeats2: 10}
    orbit: {Centre: [-72.8, 4.5], Radius: 2.4, Speed: 0.9}
  - kind: ball
    Transform: {Pos: [-76.3, 37.2, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.28, Freq1: -0.1, Amp2: 0.08, Freq2: 0.6, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [-76.3, 37.2], Radius: 2.4, Speed: 0.66}
  - kind: ball
    Transform: {Pos: [-65.9, -65.1, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.2, Freq1: -0.3, Amp2: 0.02, Freq2: -0.7, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [-65.9, -65.1], Radius: 2.4, Speed: 0.61}
  - kind: ball
    Transform: {Pos: [-62.9, -27, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.18, Freq1: 0, Repeats1: 6, Amp2: 0.08, Freq2: -1.3, Repeats2: 12}
    orbit: {Centre: [-62.9, -27], Radius: 2.4, Speed: 0.77}
  - kind: ball
    Transform: {Pos: [-66.3, 47.2, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.22, Freq1: 0.7, Repeats1: 3, Amp2: 0.05, Freq2: 0.6, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [-66.3, 47.2], Radius: 2.4, Speed: 0.87}
  - kind: ball
    Transform: {Pos: [-53.3, -65.8, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.25, Freq1: -0.5, Repeats1: 7, Amp2: 0.04, Freq2: -0.6, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [-53.3, -65.8], Radius: 2.4, Speed: 0.57}
  - kind: ball
    Transform: {Pos: [-53.1, -22.7, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.18, Freq1: -0.2, Repeats1: 4, Amp2: 0.04, Freq2: 1, Repeats2: 8}
    Claim: {Team: 2}
    orbit: {Centre: [-53.1, -22.7], Radius: 2.4, Speed: 0.89}
  - kind: ball
    Transform: {Pos: [-57, 26.5, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.2, Freq1: -0.6, Repeats1: 4, Amp2: 0.05, Freq2: 0.9, Repeats2: 8}
    Claim: {Team: 2}
    orbit: {Centre: [-57, 26.5], Radius: 2.4, Speed: 0.58}
  - kind: ball
    Transform: {Pos: [-53.2, 77, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.29, Freq1: -0.8, Repeats1: 3, Amp2: 0.03, Freq2: 1.1, Repeats2: 6}
    orbit: {Centre: [-53.2, 77], Radius: 2.4, Speed: 0.43}
  - kind: ball
    Transform: {Pos: [-44.7, 54.7, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.23, Freq1: 0.2, Repeats1: 4, Amp2: 0.02, Freq2: 0, Repeats2: 8}
    orbit: {Centre: [-44.7, 54.7], Radius: 2.4, Speed: 0.72}
  - kind: ball
    Transform: {Pos: [-32.9, -66.3, 2.8], Scale: [2, 2, 2]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.15, Freq1: -0.7, Repeats1: 7, Amp2: 0.04, Freq2: -0.6, Repeats2: 14}
    orbit: {Centre: [-32.9, -66.3], Radius: 2.4, Speed: 0.82}
  - kind: ball
    Transform: {Pos: [-33.3, -34.2, 2.4], Scale: [1.75, 1.75, 1.75]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.29, Freq1: -0.1, Amp2: 0.03, Freq2: 1.4, Repeats2: 10}
    orbit: {Centre: [-33.3, -34.2], Radius: 2.4, Speed: 0.5}
  - kind: ball
    Transform: {Pos: [-36.6, -17, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.17, Freq1: 0.2, Repeats1: 4, Amp2: 0.03, Freq2: 0.4, Repeats2: 8}
    orbit: {Centre: [-36.6, -17], Radius: 2.4, Speed: 0.46}
  - kind: ball
    Transform: {Pos: [-33.4, 3.1, 2.1], Scale: [1.5, 1.5, 1.5]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.2, Freq1: -0.2, Amp2: 0.07, Freq2: -1.5, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [-33.4, 3.1], Radius: 2.4, Speed: 0.59}
  - kind: ball
    Transform: {Pos: [-36.3, 33.5, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.17, Freq1: -0.3, Repeats1: 6, Amp2: 0.07, Freq2: -1.1, Repeats2: 12}
    Claim: {Team: 2}
    orbit: {Centre: [-36.3, 33.5], Radius: 2.4, Speed: 0.63}
  - kind: ball
    Transform: {Pos: [-35.9, 43.9, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.18, Freq1: -0.5, Repeats1: 3, Amp2: 0.04, Freq2: -0.3, Repeats2: 6}
    orbit: {Centre: [-35.9, 43.9], Radius: 2.4, Speed: 0.73}
  - kind: ball
    Transform: {Pos: [-27.1, -72.5, 2.3], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.14, Freq1: -0.7, Repeats1: 3, Amp2: 0.07, Freq2: 0.5, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [-27.1, -72.5], Radius: 2.4, Speed: 0.84}
  - kind: ball
    Transform: {Pos: [-23.2, -56.7, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.15, Freq1: -0.4, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    orbit: {Centre: [-23.2, -56.7], Radius: 2.4, Speed: 0.86}
  - kind: ball
    Transform: {Pos: [-27.1, 72.6, 1.7], Scale: [1.2, 1.2, 1.2]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.23, Freq1: 0, Repeats1: 7, Amp2: 0.06, Freq2: -0.4, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [-27.1, 72.6], Radius: 2.4, Speed: 0.63}
  - kind: ball
    Transform: {Pos: [-15.7, -75.2, 1.7], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.2, Freq1: -0.7, Repeats1: 7, Amp2: 0.03, Freq2: -1.1, Repeats2: 14}
    orbit: {Centre: [-15.7, -75.2], Radius: 2.4, Speed: 0.6}
  - kind: ball
    Transform: {Pos: [-13.4, -6.8, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.29, Freq1: -0.6, Amp2: 0.03, Freq2: -0.9, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [-13.4, -6.8], Radius: 2.4, Speed: 0.73}
  - kind: ball
    Transform: {Pos: [-2.7, -23.9, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.13, Freq1: 0.8, Repeats1: 3, Amp2: 0.06, Freq2: -0.4, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [-2.7, -23.9], Radius: 2.4, Speed: 0.5}
  - kind: ball
    Transform: {Pos: [5.8, -62.6, 1.8], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.09, Freq1: -0.4, Repeats1: 4, Amp2: 0.04, Freq2: -0.4, Repeats2: 8}
    orbit: {Centre: [5.8, -62.6], Radius: 2.4, Speed: 0.77}
  - kind: ball
    Transform: {Pos: [2.6, -43.9, 1.5], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Freq1: 0.1, Repeats1: 7, Amp2: 0.03, Freq2: -1, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [2.6, -43.9], Radius: 2.4, Speed: 0.44}
  - kind: ball
    Transform: {Pos: [3.6, 13.9, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.23, Freq1: -0.2, Repeats1: 4, Amp2: 0.03, Freq2: -0.1, Repeats2: 8}
    orbit: {Centre: [3.6, 13.9], Radius: 2.4, Speed: 0.68}
  - kind: ball
    Transform: {Pos: [3.9, 34.5, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.17, Freq1: 0.4, Repeats1: 3, Amp2: 0.07, Freq2: 1.3, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [3.9, 34.5], Radius: 2.4, Speed: 0.75}
  - kind: ball
    Transform: {Pos: [13.6, -76.8, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.16, Freq1: 0.2, Repeats1: 4, Amp2: 0.03, Freq2: -1.5, Repeats2: 8}
    Claim: {Team: 2}
    orbit: {Centre: [13.6, -76.8], Radius: 2.4, Speed: 0.43}
  - kind: ball
    Transform: {Pos: [15.8, -56.8, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.28, Freq1: 0.6, Repeats1: 7, Amp2: 0.06, Freq2: -1.2, Repeats2: 14}
    orbit: {Centre: [15.8, -56.8], Radius: 2.4, Speed: 0.44}
  - kind: ball
    Transform: {Pos: [15.2, 15.7, 1.6], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.14, Freq1: -0.7, Repeats1: 4, Amp2: 0.08, Freq2: 1.1, Repeats2: 8}
    Claim: {Team: 2}
    orbit: {Centre: [15.2, 15.7], Radius: 2.4, Speed: 0.65}
  - kind: ball
    Transform: {Pos: [16.4, 26.7, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.09, Freq1: 0.7, Repeats1: 3, Amp2: 0.03, Freq2: -0.1, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [16.4, 26.7], Radius: 2.4, Speed: 0.79}
  - kind: ball
    Transform: {Pos: [17.3, 74.3, 2.1], Scale: [1.55, 1.55, 1.55]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.28, Freq1: -0.4, Repeats1: 7, Amp2: 0.05, Freq2: -0.1, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [17.3, 74.3], Radius: 2.4, Speed: 0.86}
  - kind: ball
    Transform: {Pos: [22.7, -53.7, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.29, Freq1: 0.8, Amp2: 0.05, Freq2: 1, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [22.7, -53.7], Radius: 2.4, Speed: 0.8}
  - kind: ball
    Transform: {Pos: [26.6, -43.8, 1.6], Scale: [1.15, 1.15, 1.15]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.19, Freq1: 0.4, Repeats1: 6, Amp2: 0.09, Freq2: -0.8, Repeats2: 12}
    orbit: {Centre: [26.6, -43.8], Radius: 2.4, Speed: 0.48}
  - kind: ball
    Transform: {Pos: [23.8, -23.9, 2.4], Scale: [1.7, 1.7, 1.7]}
    Ball: {Fill: "#3084ff8c", Outline: "#98c2ff", Vertices: 128, Amp1: 0.23, Freq1: 0, Repeats1: 3, Amp2: 0.06, Freq2: -0.1, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [23.8, -23.9], Radius: 2.4, Speed: 0.76}
  - kind: ball
    Transform: {Pos: [34.6, -64.6, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.15, Freq1: -0.4, Amp2: 0.03, Freq2: 0.1, Repeats2: 10}
    orbit: {Centre: [34.6, -64.6], Radius: 2.4, Speed: 0.56}
  - kind: ball
    Transform: {Pos: [35.3, 6.3, 1.8], Scale: [1.3, 1.3, 1.3]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.11, Freq1: -0.7, Repeats1: 6, Amp2: 0.08, Freq2: -1.2, Repeats2: 12}
    orbit: {Centre: [35.3, 6.3], Radius: 2.4, Speed: 0.48}
  - kind: ball
    Transform: {Pos: [37.5, 15.5, 2], Scale: [1.4, 1.4, 1.4]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.26, Freq1: 0.3, Repeats1: 3, Amp2: 0.03, Freq2: -0.1, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [37.5, 15.5], Radius: 2.4, Speed: 0.74}
  - kind: ball
    Transform: {Pos: [33.5, 45.3, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.21, Freq1: -0.7, Repeats1: 3, Amp2: 0.06, Freq2: -1, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [33.5, 45.3], Radius: 2.4, Speed: 0.85}
  - kind: ball
    Transform: {Pos: [36.3, 54.6, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.09, Freq1: 0.2, Repeats1: 4, Amp2: 0.06, Freq2: 0.3, Repeats2: 8}
    orbit: {Centre: [36.3, 54.6], Radius: 2.4, Speed: 0.57}
  - kind: ball
    Transform: {Pos: [36.4, 64.1, 2.5], Scale: [1.8, 1.8, 1.8]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.17, Freq1: 0.4, Repeats1: 3, Amp2: 0.09, Freq2: -0.1, Repeats2: 6}
    orbit: {Centre: [36.4, 64.1], Radius: 2.4, Speed: 0.85}
  - kind: ball
    Transform: {Pos: [42.6, -63.2, 2], Scale: [1.45, 1.45, 1.45]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.19, Freq1: 0.1, Repeats1: 4, Amp2: 0.03, Freq2: 1.4, Repeats2: 8}
    Claim: {Team: 2}
    orbit: {Centre: [42.6, -63.2], Radius: 2.4, Speed: 0.55}
  - kind: ball
    Transform: {Pos: [54.5, -73.5, 2.3], Scale: [1.65, 1.65, 1.65]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.24, Freq1: 0.5, Repeats1: 3, Amp2: 0.07, Freq2: -0.8, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [54.5, -73.5], Radius: 2.4, Speed: 0.48}
  - kind: ball
    Transform: {Pos: [53.8, -67.1, 1.9], Scale: [1.35, 1.35, 1.35]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.18, Freq1: -0.7, Repeats1: 7, Amp2: 0.06, Freq2: -0.8, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [53.8, -67.1], Radius: 2.4, Speed: 0.57}
  - kind: ball
    Transform: {Pos: [57, -5.2, 2.8], Scale: [2, 2, 2]}
    Ball: {Fill: "#18c8ff8c", Outline: "#8ce4ff", Vertices: 128, Amp1: 0.09, Freq1: -0.1, Repeats1: 7, Amp2: 0.03, Freq2: 1.2, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [57, -5.2], Radius: 2.4, Speed: 0.46}
  - kind: ball
    Transform: {Pos: [64.4, -57.1, 2.6], Scale: [1.85, 1.85, 1.85]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.29, Freq1: -0.5, Amp2: 0.04, Freq2: 0.5, Repeats2: 10}
    Claim: {Team: 2}
    orbit: {Centre: [64.4, -57.1], Radius: 2.4, Speed: 0.51}
  - kind: ball
    Transform: {Pos: [65.7, 3.1, 2.8], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#686cff8c", Outline: "#b4b6ff", Vertices: 128, Amp1: 0.09, Freq1: -0.8, Repeats1: 3, Amp2: 0.06, Freq2: 0.5, Repeats2: 6}
    Claim: {Team: 2}
    orbit: {Centre: [65.7, 3.1], Radius: 2.4, Speed: 0.61}
  - kind: ball
    Transform: {Pos: [67.4, 76.3, 2.2], Scale: [1.55, 1.55, 1.55]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.22, Freq1: -0.4, Amp2: 0.04, Freq2: -0.1, Repeats2: 10}
    orbit: {Centre: [67.4, 76.3], Radius: 2.4, Speed: 0.79}
  - kind: ball
    Transform: {Pos: [73.4, -64.3, 1.5], Scale: [1.05, 1.05, 1.05]}
    Ball: {Fill: "#ff5c548c", Outline: "#ffaeaa", Vertices: 128, Amp1: 0.23, Freq1: -0.7, Repeats1: 4, Amp2: 0.04, Freq2: 1.1, Repeats2: 8}
    orbit: {Centre: [73.4, -64.3], Radius: 2.4, Speed: 0.79}
  - kind: ball
    Transform: {Pos: [77.4, -42.9, 1.8], Scale: [1.25, 1.25, 1.25]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.09, Freq1: 0.7, Repeats1: 7, Amp2: 0.03, Freq2: -1.1, Repeats2: 14}
    orbit: {Centre: [77.4, -42.9], Radius: 2.4, Speed: 0.48}
  - kind: ball
    Transform: {Pos: [75.6, -34.5, 2.2], Scale: [1.6, 1.6, 1.6]}
    Ball: {Fill: "#20e8d88c", Outline: "#90f4ec", Vertices: 128, Amp1: 0.12, Freq1: 0.2, Repeats1: 7, Amp2: 0.06, Freq2: 0.2, Repeats2: 14}
    Claim: {Team: 2}
    orbit: {Centre: [75.6, -34.5], Radius: 2.4, Speed: 0.6}
  - kind: ball
    Transform: {Pos: [77.2, -14.2, 2.7], Scale: [1.9, 1.9, 1.9]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.25, Freq1: 0.4, Repeats1: 4, Amp2: 0.07, Freq2: 0.3, Repeats2: 8}
    orbit: {Centre: [77.2, -14.2], Radius: 2.4, Speed: 0.46}
  - kind: ball
    Transform: {Pos: [77.4, 23.6, 1.5], Scale: [1.1, 1.1, 1.1]}
    Ball: {Fill: "#ff40a88c", Outline: "#ffa0d4", Vertices: 128, Amp1: 0.29, Freq1: -0.1, Repeats1: 3, Amp2: 0.08, Freq2: 0.2, Repeats2: 6}
    orbit: {Centre: [77.4, 23.6], Radius: 2.4, Speed: 0.56}
  - kind: ball
    Transform: {Pos: [76.2, 34.2, 2.7], Scale: [1.95, 1.95, 1.95]}
    Ball: {Fill: "#ff848c8c", Outline: "#ffc2c6", Vertices: 128, Amp1: 0.16, Freq1: 0.3, Repeats1: 6, Amp2: 0.06, Freq2: -0.5, Repeats2: 12}
    orbit: {Centre: [76.2, 34.2], Radius: 2.4, Speed: 0.5}
