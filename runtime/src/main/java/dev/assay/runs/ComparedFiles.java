package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Evidence;
import dev.assay.check.Grade;
import dev.assay.compare.RunFiles;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Treatment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of two runs that are shown as one, in which their conditions have other names. */
public final class ComparedFiles implements RunFiles {
  private final Map<String, Source> byPath = new HashMap<>();
  private final RunFiles later;

  /** An attempt as its own run knows it. */
  private record Source(RunFiles files, ScoredAttempt attempt) {}

  public ComparedFiles(RunRecords earlier, RunRecords later) {
    this.later = new StoredRunFiles(later);
    for (RunRecords run : List.of(earlier, later)) {
      var files = new StoredRunFiles(run);
      run.result()
          .all()
          .attempts()
          .forEach(one -> byPath.put(one.recorded().path(), new Source(files, one)));
    }
  }

  private Source source(ScoredAttempt attempt) {
    return requireNonNull(byPath.get(attempt.recorded().path()));
  }

  @Override
  public Optional<Evidence> evidence(ScoredAttempt attempt) {
    Source source = source(attempt);
    return source.files.evidence(source.attempt);
  }

  @Override
  public Map<String, byte[]> images(ScoredAttempt attempt, long largest) {
    Source source = source(attempt);
    return source.files.images(source.attempt, largest);
  }

  @Override
  public List<Grade> earlierGrades(ScoredAttempt attempt) {
    Source source = source(attempt);
    return source.files.earlierGrades(source.attempt);
  }

  @Override
  public Map<String, String> guidance(Treatment treatment) {
    return later.guidance(treatment);
  }

  @Override
  public List<Explanation> explanations() {
    return List.of();
  }
}
