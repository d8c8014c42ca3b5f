package dev.assay.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The criteria and judge that a run is held to. The plan has the first; {@code replay} and {@code
 * judge} add later ones, and the latest counts.
 *
 * @param command the command that adopted it
 * @param judge null if the rubric is left unrun
 * @param judgeDeclined whether that is because of {@code --no-judge}
 * @param suiteJudge the digest of what the suite said of the judge, by which a later edit is
 *     noticed
 * @param criteria by case id
 * @param prefer null if no attempts are to be compared
 */
@Stored("Grading")
public record Grading(
    int number,
    Instant created,
    String command,
    @Nullable AgentAndModel judge,
    boolean judgeDeclined,
    Digest suiteJudge,
    Map<String, Criteria> criteria,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Prefer prefer) {

  public Grading {
    // Sorted, and yet quick to look a case up in.
    criteria = Collections.unmodifiableMap(new LinkedHashMap<>(new TreeMap<>(criteria)));
  }

  /** A grading that asks for no preference. */
  public Grading(
      int number,
      Instant created,
      String command,
      @Nullable AgentAndModel judge,
      boolean judgeDeclined,
      Digest suiteJudge,
      Map<String, Criteria> criteria) {
    this(number, created, command, judge, judgeDeclined, suiteJudge, criteria, null);
  }

  public Grading preferring(@Nullable Prefer other) {
    return new Grading(number, created, command, judge, judgeDeclined, suiteJudge, criteria, other);
  }

  /** Whether there is a question, and a judge that can be called to compare attempts by it. */
  public boolean comparesPairs() {
    return prefer != null && callableJudge() != null;
  }

  /** Whether the other grading asks the same things of the same judge. */
  public boolean asksTheSameAs(Grading other) {
    return criteria.equals(other.criteria)
        && Objects.equals(judge, other.judge)
        && Objects.equals(prefer, other.prefer);
  }

  public static Digest judgeOf(Suite suite) {
    return Fingerprint.of("judge", suite.settings().judge());
  }

  /** The grading that follows this one, with other criteria and the same judge. */
  public Grading next(Instant now, String by, Map<String, Criteria> others) {
    return new Grading(number + 1, now, by, judge, judgeDeclined, suiteJudge, others, prefer);
  }

  /** This grading with another's judge, and its criteria for the cases that both have. */
  public Grading like(Grading other) {
    var merged = new TreeMap<>(criteria);
    merged.replaceAll((id, own) -> other.criteria.getOrDefault(id, own));
    return new Grading(
        number, created, command, other.judge, other.judgeDeclined, other.suiteJudge, merged);
  }

  /** The judge, unless there is none that Assay can call. */
  public @Nullable AgentAndModel callableJudge() {
    return judge == null || judge.agent() instanceof Agent.Outside ? null : judge;
  }

  /** Whether a case has criteria with any weight. */
  public boolean scores(String caseId) {
    return of(caseId).unrunShare(false, true).isPresent();
  }

  public Criteria of(String caseId) {
    return requireNonNull(criteria.get(caseId), caseId);
  }
}
