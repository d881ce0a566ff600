//! A sound sample of each form that people paste and save, for a fuzzer or a seeded test to spoil.

pub const SAMPLES: [&str; 16] = [
    // Literals
    "start = (0, 0)\nmaze: List[int] = [[1, 0],\n  [1, 0x1]]  # so\nend = {x: 1, y: 1}\nmaze[0][1] += 1\n",
    "{1, 0},\n/* a */ {1, 1}};\nm.push([1])\ns = \"S#\\n\" +\n'.T\\n';",
    "(2) [Array(2), Array(2)]\n0\n: (2) [‘.’, ‘#’]\n1: (2) [“.”,\u{a0}'.']\n",
    "let m = r#\"\n+-+-+\n|S T|\n+-+-+\n\"#;\na, b = 1 - np.array([[1. 0.] [1. 1.]]).T, `\nS.\n.T`",
    // Walls between cells
    "┌───┬─┐\n│ S │ │\n├─╴ ╵ │\n│   T │\n└─────┘\n\n╔═╗\n╚═╝\n",
    "┌──┬──┐\n│S │T │\n│  │  │\n│     │\n└─────┘\n",
    "+--+--+\n|S |T |\n+  +  +\n|     |\n+--+--+\n",
    "B93\nC6E\n\n11,9,0x3\n12,6,14\n",
    "{\"grid\":\"o-o/| |/o-o\"}\n{\"grid\":[[9,3],[12,6]]}\n",
    // Cells of several characters or pixels
    "##########\n##S ##T ##\n##  ##  ##\n##      ##\n##########\n",
    "#########\n#S  #  T#\n#   #   #\n#       #\n#########\n",
    "P1 6 6\n111111\n111111\n001100\n001100\n000000\n000000\n",
    "P2 7 7 1\n0 0 0 0 0 0 0\n0 1 1 0 1 1 0\n0 1 1 0 1 1 0\n0 0 0 0 0 0 0\n0 1 1 0 0 0 0\n0 1 1 0 0 0 0\n0 0 0 0 0 0 0\n",
    // Maps
    "ncols 2\nnrows 2\nxllcorner 0\nyllcenter 5e1\ncellsize 0.5\nNODATA_value -9\n1 -9\n1 1.0\n",
    "image: map.pgm\nmode: scale\nresolution: 0.05\norigin: [-1.0, 2, 0]\nnegate: 0\noccupied_thresh: .65\nfree_thresh: 0.2\n",
    "{\"layers\":[{\"type\":\"tilelayer\",\"width\":2,\"height\":1,\"data\":[0,1]}]}",
];
