package dev.assay.stats;

import java.util.List;

/** The attempts of one case in two conditions, in round order. */
public record CaseScores(List<ScoreRange> baseline, List<ScoreRange> candidate) {
  public CaseScores {
    baseline = List.copyOf(baseline);
    candidate = List.copyOf(candidate);
    if (baseline.isEmpty() || candidate.isEmpty()) {
      throw new IllegalArgumentException("a case needs an attempt in both conditions");
    }
  }
}
