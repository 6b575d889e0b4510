# Five flats, and the centre of their city.
flats <- data.frame(
  lat = c(54.9738, 54.9551, 55.0446, 55.0456, 54.8634),
  lon = c(83.086, 83.0681, 82.9267, 82.9192, 83.1041)
)

center <- c(55.0415, 82.9346)
