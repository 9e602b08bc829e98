package geom

// Color is red, green, blue and opacity, each from 0 to 255.
type Color struct{ R, G, B, A uint8 }
