package dev.assay.suite;

import dev.assay.value.Stored;
import java.util.List;
import java.util.Map;

/**
 * What a check asks. Each type is a record in the package {@code check}, whose stored name, in
 * kebab case, is its key in suites and in the store. The methods here tell the rest of Assay how to
 * treat it.
 */
public interface Rule {
  /** Whether it reads the answer or one file, which a check's options then choose. */
  default boolean readsText() {
    return false;
  }

  /** Whether only an answer with some particular content can pass. */
  default boolean asksForContent() {
    return readsText() && !onlyLimits();
  }

  /** Whether it would pass for an agent that did nothing. */
  default boolean onlyLimits() {
    return false;
  }

  /** Whether it can pass only for an agent that has the skill. */
  default boolean needsSkill() {
    return false;
  }

  /** Whether an attempt that breaks it scores 0, unless the suite says otherwise. */
  default boolean requiredByDefault() {
    return false;
  }

  /** The texts in it that would give the answer away, and so are kept from the agent. */
  default List<String> answers() {
    return List.of();
  }

  /** What a check's generated id is made from. */
  default Rule identity() {
    return this;
  }

  /**
   * The rules that are reported in its place, by the suffix of their ids; empty if it stands alone.
   */
  default Map<String, Rule> parts() {
    return Map.of();
  }

  /**
   * Another tool's rule that Assay cannot evaluate. It is always unrun, so that it is never
   * forgotten.
   */
  @Stored("Unsupported")
  record Unsupported(String what) implements Rule {}
}
