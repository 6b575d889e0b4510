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
