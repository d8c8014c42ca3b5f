package dev.assay.suite;

import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.StoredNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule, what it reads, and how much it counts.
 *
 * @param weight null for the default, which depends on the rule and on the baseline
 */
@Stored("Check")
public record Check(
    String id,
    Rule rule,
    boolean negated,
    Subject subject,
    @Nullable Double weight,
    boolean required) {
  /**
   * What a text or JSON rule reads.
   *
   * @param file a path in the final workspace, or null for the answer
   * @param at a JSON Pointer into it, or into each element
   */
  @Stored("Subject")
  public record Subject(
      @Nullable String file, @Nullable String at, @Nullable Each each, boolean ignoreCase) {
    public static final Subject ANSWER = new Subject(null, null, null, false);
  }

  /** Applies a check to every element of the list at a pointer, or asks that some element pass. */
  @Stored("Each")
  public record Each(String list, boolean every) {}

  /** The check that Assay adds by itself where the agent may not write. */
  public static Check noChanges() {
    return new Check(
        "no-changes", new Rule.ChangesOnly(List.of()), false, Subject.ANSWER, 0.0, true);
  }

  /** Whether Assay added it, in which case it can only ever lower a score. */
  public boolean automatic() {
    return id.equals("no-changes") && equals(noChanges());
  }

  /** An id that depends only on what is asked, so that adding another check never renames it. */
  public static String idFor(Rule rule, boolean negated, Subject subject) {
    return typeOf(rule, negated)
        + "-"
        + Fingerprint.of("check", rule, subject).hex().substring(0, 6);
  }

  /** The key that names this check's type in a suite. */
  public String type() {
    return typeOf(rule, negated);
  }

  /** Whether only an answer with some particular content can pass. */
  public boolean asksForContent() {
    return !negated
        && (rule instanceof Rule.OnText || rule instanceof Rule.OnJson)
        && !(rule instanceof Rule.Length || rule instanceof Rule.UrlsFromInputs);
  }

  /** Loading a skill earns nothing against a baseline that has none to load. */
  public double weightWhen(boolean baselineHasSkill) {
    if (weight != null) {
      return weight;
    }
    return rule instanceof Rule.SkillUsed && !baselineHasSkill ? 0 : 1;
  }

  private static String typeOf(Rule rule, boolean negated) {
    return (negated ? "not-" : "") + StoredNames.tag(rule.getClass());
  }
}
