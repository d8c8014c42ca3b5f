package dev.assay.load;

import dev.assay.suite.Access;
import dev.assay.suite.Fixture;
import dev.assay.value.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Another tool's cases, which are read by translating them into cases of our own. */
public interface CaseFormat {
  /**
   * The cases of a file or folder, or empty if it is not in this format.
   *
   * @param keys what the suite says that some of the file's keys mean
   */
  Optional<List<Draft>> read(Value root, Value keys);

  /**
   * A case before the suite's defaults are applied.
   *
   * @param fields a mapping with our own keys
   * @param files input files to lay over the fixture
   * @param announced the paths of those that the task does not name
   * @param access what the case gets if neither it nor the defaults say
   * @param obstacles what stops a run that selects this case, and no other
   * @param origin the kind of file that it comes from
   * @param forbidding the rubric items that ask only for an absence
   */
  record Draft(
      Value fields,
      List<Fixture.Source> files,
      List<String> announced,
      Access access,
      List<Problem> obstacles,
      Origin origin,
      Set<String> forbidding) {
    static Draft of(Value fields) {
      return new Draft(fields, List.of(), List.of(), Access.READ, List.of(), Origin.OWN, Set.of());
    }

    Draft withFields(Value others) {
      return new Draft(others, files, announced, access, obstacles, origin, forbidding);
    }
  }

  /** Which defaults a case takes. */
  enum Origin {
    OWN,
    /** Another tool's, in which an empty task is tolerated, as some authors test that. */
    FOREIGN,
    /**
     * An evals.json or a list like it, which says neither what an agent may do nor where its work
     * is.
     */
    EVALS
  }
}
