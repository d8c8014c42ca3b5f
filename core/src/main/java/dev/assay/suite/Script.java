package dev.assay.suite;

import dev.assay.value.Stored;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The behaviour of the scripted agent. Every pattern is a regular expression that ignores case. */
@Stored("Script")
public record Script(Discovery findsSkill, List<Step> rules) {
  public Script {
    rules = List.copyOf(rules);
  }

  /** The chance that it loads an installed skill, if the description and the task match. */
  @Stored("Discovery")
  public record Discovery(@Nullable String description, @Nullable String task, double chance) {}

  /**
   * One rule. Where {@code task} matches, it acts with the given chance if {@code guidance} matches
   * too, and otherwise takes the other action.
   */
  @Stored("Step")
  public record Step(
      @Nullable String task,
      @Nullable String guidance,
      double chance,
      Action then,
      @Nullable Action otherwise) {}

  /** Waits, writes files, says something, or fails as a crashed agent would. */
  @Stored("Action")
  public record Action(
      @Nullable Duration delay,
      Map<String, String> write,
      @Nullable String say,
      @Nullable String fail) {
    public Action {
      write = Collections.unmodifiableMap(new TreeMap<>(write));
    }
  }
}
