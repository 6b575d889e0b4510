# Runs `code` on a random stream of its own, which is the same in every session, and leaves the
# user's stream as it was.
with_own_seed <- function(seed, code) {
  before <- globalenv()$.Random.seed
  on.exit(if (is.null(before)) {
    rm(".Random.seed", envir = globalenv())
  } else {
    rlang::env_poke(globalenv(), ".Random.seed", before)
  })
  set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
  code
}

shuffled <- function(x) vctrs::vec_slice(x, sample.int(length(x)))
