package dev.assay.plan;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Task;
import dev.assay.value.Digest;
import dev.assay.value.Stored;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A case as it is run. Its criteria are kept apart, in a {@link Grading}.
 *
 * @param task with any context files already quoted in it
 * @param wording the digest of the task as the suite words it, by which a later edit is noticed
 * @param fixture a stored tree, or null if the case names no files
 * @param treatments by the name of the condition
 * @param defaultAccess whether nobody chose the access, so that a refused tool spoils the result
 */
@Stored("PlannedCase")
public record PlannedCase(
    String id,
    Case.Label label,
    Task task,
    Digest wording,
    @Nullable Digest fixture,
    Map<String, Treatment> treatments,
    boolean defaultAccess) {
  public PlannedCase {
    treatments = Collections.unmodifiableMap(new TreeMap<>(treatments));
  }

  /** What people know it by. */
  public String title() {
    return label.title(id, task);
  }

  /** The start of its name, or else of its task. */
  public String says() {
    return label.says(task);
  }

  public Treatment treatment(String condition) {
    return requireNonNull(treatments.get(condition), condition);
  }

  /** The names of the skills that some condition installs. */
  public List<String> installableSkills() {
    var names = new LinkedHashSet<String>();
    for (Treatment treatment : treatments.values()) {
      treatment.installed().forEach(skill -> names.add(skill.name()));
    }
    return List.copyOf(names);
  }

  /** The names of the skills under test, in any condition. */
  public List<String> testedSkills() {
    var names = new LinkedHashSet<String>();
    for (Treatment treatment : treatments.values()) {
      names.addAll(treatment.skillNames());
    }
    return List.copyOf(names);
  }

  /** The plugins that some condition loads whole. */
  public List<PluginSnapshot> plugins() {
    return treatments.values().stream()
        .flatMap(treatment -> Stream.ofNullable(treatment.loadedPlugin()))
        .distinct()
        .toList();
  }

  /**
   * The access by which files may have been changed. A plugin's code may write, whatever the agent
   * may.
   */
  public Access accessOfAll() {
    return plugins().stream().anyMatch(PluginSnapshot::runsCode) ? Access.SHELL : task.access();
  }
}
