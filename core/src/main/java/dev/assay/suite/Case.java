package dev.assay.suite;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.assay.value.Digest;
import dev.assay.value.Position;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task, and the criteria that its answer is held to.
 *
 * @param guidance what this case uses in place of the suite's prompt or skill
 */
public record Case(
    String id,
    Position position,
    Label label,
    Task task,
    Fixture fixture,
    Guidance guidance,
    Vars vars,
    Criteria criteria,
    List<Example> examples,
    Permissions permissions) {
  public Case {
    examples = List.copyOf(examples);
  }

  /**
   * What describes a case to people.
   *
   * @param about the prompt file that the case tests
   */
  @Stored("Label")
  public record Label(
      @Nullable String name,
      @Nullable String description,
      @Nullable String about,
      List<String> tags) {
    private static final Pattern NUMBERED = Pattern.compile("(?i)(eval|case|test)?[-_ ]?\\d+");
    private static final Pattern GENERATED = Pattern.compile("([a-z0-9]+-){0,3}[0-9a-f]{8}");

    public Label {
      tags = List.copyOf(tags);
    }

    /** The case's id or, if that is a number or made up by Assay, what it says. */
    public String title(String id, Task task) {
      String says = says(task);
      if (says.isEmpty()) {
        return id;
      }
      return NUMBERED.matcher(id).matches()
          ? id + " (" + says + ")"
          : GENERATED.matcher(id).matches() ? says : id;
    }

    /** The start of the case's name, or else of its task. */
    public String says(Task task) {
      return Words.excerpt(requireNonNullElse(name, task.text()), 60);
    }
  }

  /**
   * Where the case's access comes from.
   *
   * @param stated whether the user chose it, in the suite or on the command line
   * @param formatHasNoAccess whether its format has no notion of access or tools, as evals.json has
   *     none
   */
  public record Permissions(boolean stated, boolean formatHasNoAccess) {
    public static final Permissions STATED = new Permissions(true, false);

    /** Whether the case gets all the access that the user allows. */
    public boolean usesAllowedAccess() {
      return formatHasNoAccess && !stated;
    }
  }

  /** Whether it is a trigger query that several skills under test compete for. */
  public boolean choosesAmongSkills() {
    return guidance.skills().size() > 1 && !task.limits().until().isEmpty();
  }

  /** What people know it by. */
  public String title() {
    return label.title(id, task);
  }

  /** This case with the access that the user has chosen for it. */
  public Case granted(Access access) {
    return new Case(
        id,
        position,
        label,
        task.overridden(access, null, null),
        fixture,
        guidance,
        vars,
        criteria,
        examples,
        new Permissions(true, permissions.formatHasNoAccess));
  }

  /** An id that comes from the task, so that adding another case never renames it. */
  public static String idFor(String task) {
    Stream<String> words =
        Arrays.stream(Words.head(task, 60).toLowerCase(Locale.ROOT).split("[^a-z0-9]+", -1))
            .filter(word -> !word.isEmpty())
            .limit(3);
    return Stream.concat(words, Stream.of(Digest.of(task).brief())).collect(joining("-"));
  }
}
