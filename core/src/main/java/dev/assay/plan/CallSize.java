package dev.assay.plan;

/**
 * The tokens of a call at one end of its range, without the agent's overhead.
 *
 * @param calls how many such calls are made
 * @param shared the part of the first request that other calls send too
 * @param own the rest of the first request
 * @param added what the conversation has gained by its last request
 * @param requests to the model, each of which sends the whole conversation so far
 * @param output of all the requests, with any reasoning
 */
public record CallSize(
    double calls, double shared, double own, double added, double requests, double output) {
  /** The most that a model is taken to reason before it answers a question. */
  static final double REASONING = 1_500;

  /** One request, with no tools. */
  static CallSize question(double shared, double own, double output) {
    return new CallSize(1, shared, own, 0, 1, output);
  }

  /** The request for a draft, from its bytes and those of a usual reply. */
  public static CallSize draft(long request, long reply, Range.End end) {
    double written = end.tokens(reply);
    return question(0, end.tokens(request), end.of(written / 3, 1.5 * written + 2 * REASONING));
  }

  CallSize times(double factor) {
    return new CallSize(calls * factor, shared, own, added, requests, output);
  }
}
