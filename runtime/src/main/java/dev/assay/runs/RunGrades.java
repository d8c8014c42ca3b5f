package dev.assay.runs;

import dev.assay.attempt.Attempt;
import dev.assay.check.Grade;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.secret.KnownSecrets;
import dev.assay.store.Grades;
import dev.assay.store.RunFolder;
import dev.assay.suite.Criteria;
import dev.assay.value.AttemptId;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each attempt its grade: the stored one if today's code made it, and otherwise a new one.
 */
final class RunGrades {
  private final RunFolder run;
  private final Plan plan;
  private final KnownSecrets secrets;
  private final boolean saving;
  private final Map<Integer, Grades> stored = new ConcurrentHashMap<>();
  // Hashing a case's checks for each of its attempts would slow the opening of a large run.
  private final Map<List<Object>, Boolean> current = new ConcurrentHashMap<>();

  /** New grades are stored only if {@code saving}. */
  RunGrades(RunFolder run, Plan plan, KnownSecrets secrets, boolean saving) {
    this.run = run;
    this.plan = plan;
    this.secrets = secrets;
    this.saving = saving;
  }

  /** The grade as it was stored, whichever release made it. */
  Optional<Grade> stored(Slot slot, AttemptId id, Grading under) {
    return file(under).of(RunRecords.storedAs(slot, id));
  }

  /**
   * The grade that counts; null for an attempt that is not usable. A stored grade is never
   * overwritten, so that it can still be shown once a later grading exists.
   *
   * @param asStored whether a grade that older code made is wanted as it is
   */
  @Nullable Grade of(Slot slot, StoredEvidence evidence, Grading under, boolean asStored)
      throws IOException {
    Attempt attempt = evidence.attempt();
    if (!attempt.outcome().usable()) {
      return null;
    }
    Criteria criteria = under.of(slot.caseId());
    Grade old =
        stored(slot, attempt.id(), under)
            .filter(grade -> grade.seal().equals(evidence.seal()))
            .orElse(null);
    if (old != null
        && (asStored
            || current.computeIfAbsent(
                List.of(under.number(), slot.caseId(), old.grader()),
                _ -> old.isCurrent(criteria)))) {
      return old;
    }
    Grade grade =
        Grade.of(
            under.number(),
            evidence.seal(),
            criteria,
            evidence,
            evidence.sealedChecks(),
            plan.caseOf(slot).testedSkills(),
            secrets::unmask);
    if (old != null) {
      return grade.fillFrom(old);
    }
    if (saving && !grade.isProvisional()) {
      file(under).add(RunRecords.storedAs(slot, attempt.id()), grade);
    }
    return grade;
  }

  /** Writes the grades that have been made so far. */
  void flush() throws IOException {
    for (Grades grades : stored.values()) {
      grades.flush();
    }
  }

  private Grades file(Grading grading) {
    return stored.computeIfAbsent(grading.number(), run::grades);
  }
}
