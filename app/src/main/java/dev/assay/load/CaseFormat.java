package dev.assay.load;

import dev.assay.suite.Access;
import dev.assay.suite.Fixture;
import dev.assay.value.Problem;
import java.util.List;
import java.util.Optional;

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
   * @param access what the case gets if neither it nor the defaults say
   * @param obstacles what stops a run that selects this case, and no other
   * @param foreign whether an empty task is tolerated, as some authors test that
   */
  record Draft(
      Value fields,
      List<Fixture.Source> files,
      Access access,
      List<Problem> obstacles,
      boolean foreign) {
    static Draft of(Value fields) {
      return new Draft(fields, List.of(), Access.READ, List.of(), false);
    }
  }
}
