package dev.assay.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The place of one attempt in a plan: one case, one condition and one repeat. The repeat is also
 * the round in which it runs.
 *
 * @param reuse an earlier run's attempt that stands in for a new one
 * @param stage null unless it is a follow-up from the plan's {@link Reserve}
 */
@Stored("Slot")
public record Slot(
    String caseId,
    String condition,
    int repeat,
    @Nullable Reuse reuse,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Stage stage) {

  public Slot(String caseId, String condition, int repeat, @Nullable Reuse reuse) {
    this(caseId, condition, repeat, reuse, null);
  }

  /** Why a follow-up attempt is made. */
  public enum Stage {
    /** To check a reused side, and to take the place of a reused attempt if that has moved. */
    ANEW,
    /** To test a suspected regression, or a doubtful query. */
    CONFIRM
  }

  /**
   * Points at a sealed attempt; nothing is copied.
   *
   * @param via the other runs that reused it and judged, probed or reviewed it, oldest first
   * @param crashed whether the agent crashed in one of the tries before it
   */
  @Stored("Reuse")
  public record Reuse(RunId run, AttemptId attempt, Digest seal, List<Filed> via, boolean crashed) {
    public Reuse {
      via = List.copyOf(via);
    }
  }

  /** The run and the id under which judgments and probe results of a reused attempt are stored. */
  @Stored("Filed")
  public record Filed(RunId run, AttemptId as) {}

  /** A name that is safe as a file name on every system, and differs for every slot. */
  public String id() {
    return slug(caseId)
        + "."
        + slug(condition)
        + "."
        + (stage == null ? "" : Words.of(stage))
        + repeat;
  }

  /** The empty slot of the same case, condition and repeat in another stage. */
  public Slot in(@Nullable Stage other) {
    return new Slot(caseId, condition, repeat, null, other);
  }

  public Slot reusing(Reuse earlier) {
    return new Slot(caseId, condition, repeat, earlier, stage);
  }

  /** Lays out rounds, each with every case under every condition, in a seeded order. */
  public static List<Slot> rounds(
      List<String> cases, List<String> conditions, int repeats, long seed) {
    // The algorithms of Random and of shuffle are specified, so a seed means the same everywhere.
    var random = new Random(seed);
    var slots = new ArrayList<Slot>();
    for (int repeat = 1; repeat <= repeats; repeat++) {
      for (String caseId : shuffled(cases, random)) {
        // The attempts of a case stay together, so that provider drift hits them alike.
        for (String condition : shuffled(conditions, random)) {
          slots.add(new Slot(caseId, condition, repeat, null));
        }
      }
    }
    return slots;
  }

  private static List<String> shuffled(List<String> names, Random random) {
    var copy = new ArrayList<>(names);
    Collections.shuffle(copy, random);
    return copy;
  }

  /** A name that is safe as a file name, and differs for every text. */
  public static String slug(String name) {
    if (isPlain(name)) {
      return name;
    }
    String readable =
        name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
    return Words.head(readable, 40) + "_" + Digest.of(name).hex().substring(0, 12);
  }

  /**
   * Whether a text is its own slug. This is called for every slot, so a regular expression would be
   * too slow.
   */
  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!((c >= 'a' && c <= 'z')
          || (c >= '0' && c <= '9')
          || (i > 0 && (c == '_' || c == '+' || c == '-')))) {
        return false;
      }
    }
    return !name.isEmpty() && name.length() <= 60;
  }
}
