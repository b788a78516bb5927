%YAML:1.0
map1: !!opencv-matrix
  rows: 3
  cols: 6
  dt: f
  data: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]
map2: !!opencv-matrix
  rows: 3
  cols: 6
  dt: f
  data: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]
