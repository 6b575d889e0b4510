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

test_that("daylight follows the worked example, and the polar seasons", {
  days <- data.frame(date = as.Date(c("2021-06-21", "2021-12-21")))
  moscow <- added(days, add_daylight(lat = 55.75, lon = 37.62, utc_offset = 3))
  expect_near(60 * moscow[3:4], c(3 * 60 + 44, 8 * 60 + 57, 21 * 60 + 18, 15 * 60 + 58), 2)
  expect_near(
    added(cbind(days, north = 80), add_daylight(lat = north, lon = 0))[1:2], c(24, 0, 0, 24)
  )
})
