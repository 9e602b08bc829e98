package torque

var Atan2 = atan2
