#include "ranking.h"

#include "../radix_sort.h"

namespace prepline {

double area_under_roc(const Scored& rows) {
  // The payload is the row's weight, negated for a non-event.
  std::vector<Keyed<double>> sorted(rows.size);
  for (std::size_t i = 0; i < rows.size; ++i) {
    const double weight = rows.weights != nullptr ? rows.weights[i] : 1.0;
    sorted[i] = {ordered_key(rows.scores[i]), weight * (2 * rows.is_event[i] - 1)};
  }
  radix_sort(sorted);

  double events = 0, others = 0, pairs = 0;
  for (auto row = sorted.begin(); row != sorted.end();) {
    double tied_events = 0, tied_others = 0;
    for (const Key score = row->key; row != sorted.end() && row->key == score; ++row) {
      tied_events += std::max(row->payload, 0.0);
      tied_others -= std::min(row->payload, 0.0);
    }
    pairs += tied_events * (others + tied_others / 2);
    events += tied_events;
    others += tied_others;
  }
  return pairs / (events * others);
}

}  // namespace prepline
