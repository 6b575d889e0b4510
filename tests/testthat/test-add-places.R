flats <- data.frame(
  lat = c(54.9738, 54.9551, 55.0446, 55.0456, 54.8634),
  lon = c(83.086, 83.0681, 82.9267, 82.9192, 83.1041)
)
center <- c(55.0415, 82.9346)

test_that("distances follow the worked example", {
  distance <- function(data, ...) added(data, add_distance(lat, lon, ...))[[1]]
  expect_near(
    distance(flats, center, unit = "m"),
    c(12242.320295, 12837.513174, 610.036608, 1081.876736, 22568.47253)
  )
  expect_near(distance(flats, center, "manhattan"), c(0.2191, 0.2199, 0.011, 0.0195, 0.3476))
  poles <- data.frame(lat = c(30, NA), lon = 10, a = -30, b = -170)
  expect_near(distance(poles, c("a", "b"), unit = "m"), c(20015114.442, NA), 0.5)
  expect_refusal(
    distance(data.frame(lat = 120, lon = 50), center), "argument", "latitude comes first"
  )
})

test_that("geohashes follow the worked examples, and decode to their cells", {
  result <- added(flats, add_geohash(lat, lon, to = center))
  expect_identical(result$geohash_5, c("vcg0d", "vcg0d", "vcfcp", "vcfcn", "vcg05"))
  expect_near(result[-1], c(2, 2, 5, 4, 2, 2, 2, 5, 4, 2, 2, 2, 4, 3, 2))
  hash <- function(lat, lon, ...) added(data.frame(lat, lon), add_geohash(lat, lon, ...))[[1]]
  expect_identical(hash(57.64911, 10.40744, 11), "u4pruydqqvj")
  expect_identical(hash(c(0, 90, -90, NA), c(0, 180, -180, 0), 2), c("s0", "zz", "00", NA))
  expect_near(
    decode_geohash("ezs42"), c(42.60498046875, -5.60302734375, 0.02197265625, 0.02197265625), 0
  )
  withr::local_seed(1)
  places <- data.frame(lat = runif(200, -90, 90), lon = runif(200, -180, 180))
  cells <- decode_geohash(hash(places$lat, places$lon, 8))
  expect_true(all(abs(cells[1:2] - places) <= cells[3:4]))
  expect_refusal(decode_geohash("abc"), "argument")
})

test_that("daylight follows the worked example, and the polar seasons", {
  days <- data.frame(date = as.Date(c("2021-06-21", "2021-12-21")))
  moscow <- added(days, add_daylight(lat = 55.75, lon = 37.62, utc_offset = 3))
  expect_near(60 * moscow[3:4], c(3 * 60 + 44, 8 * 60 + 57, 21 * 60 + 18, 15 * 60 + 58), 2)
  expect_near(
    added(cbind(days, north = 80), add_daylight(lat = north, lon = 0))[1:2], c(24, 0, 0, 24)
  )
})
