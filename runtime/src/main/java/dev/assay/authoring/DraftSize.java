package dev.assay.authoring;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.assay.api.Listener;
import dev.assay.plan.CostEstimate;
import dev.assay.render.EstimateText;
import dev.assay.render.Figures;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Words;
import java.util.List;
import java.util.TreeMap;

/** Says how large some requests for drafts are, and what they are likely to cost. */
record DraftSize(List<Request> requests) {
  /** The bytes of a usual reply that has one case, one task or a few checks. */
  static final long ONE_CASE = 1_500;

  /** One request, of so many bytes. */
  record Request(AgentAndModel author, long bytes, CostEstimate estimate) {}

  /** The bytes of a usual reply with so many cases, and trigger queries or other remarks. */
  static long ofCases(int count) {
    return (count + 1) * ONE_CASE;
  }

  void tell(Listener listener) {
    var estimate = new EstimateText(CostEstimate.sum(requests.stream().map(Request::estimate)));
    listener.message(
        requests.stream()
                .collect(groupingBy(one -> one.author.toString(), TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(calls -> Words.count(calls.getValue(), "call") + " of " + calls.getKey())
                .collect(joining(" and ", "Drafting takes ", ""))
            + " with about "
            + Figures.tokens(requests.stream().mapToLong(Request::bytes).sum() / 4)
            + " tokens of input"
            + estimate.afterCalls()
            + ". A malformed reply takes up to two more calls.");
    estimate.notes().forEach(listener::message);
  }
}
