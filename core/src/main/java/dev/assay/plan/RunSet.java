package dev.assay.plan;

import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that one command makes of several suites. Each is an ordinary run, and together they
 * have one budget and one limit on attempts at once. It is saved before any call, and never
 * changes.
 *
 * @param targets the folders and files that were named, relative to the store
 * @param against the git ref whose guidance is the baseline, if one was named
 * @param shard null unless it has only some of the runs
 */
@Stored("RunSet")
public record RunSet(
    RunId id,
    Instant created,
    List<String> targets,
    @Nullable String against,
    int parallel,
    Budget budget,
    @Nullable Shard shard,
    List<Member> members) {
  public RunSet {
    targets = List.copyOf(targets);
    members = List.copyOf(members);
  }

  /**
   * One skill or suite.
   *
   * @param name no other member has it
   * @param path its folder or file, as the user would have typed it
   * @param run null unless it is planned
   * @param change null unless the set is against a git ref, at which it was otherwise
   * @param problems why it is broken
   */
  @Stored("Member")
  public record Member(
      String name,
      String path,
      State state,
      @Nullable RunId run,
      @Nullable Change change,
      List<Problem> problems) {
    public Member {
      problems = List.copyOf(problems);
    }

    public Member planned(RunId id) {
      return new Member(name, path, State.PLANNED, id, change, List.of());
    }

    public Member with(@Nullable Change other) {
      return new Member(name, path, state, run, other, problems);
    }

    public Member notRun(State why) {
      return new Member(name, path, why, null, why == State.UNCHANGED ? null : change, List.of());
    }

    /** It keeps its run, on which a command could not work for these reasons. */
    public Member refused(List<Problem> why) {
      return new Member(name, path, state, run, change, why);
    }

    public Member broken(List<Problem> why) {
      return new Member(
          name, path, State.BROKEN, null, change, why.stream().filter(Problem::isError).toList());
    }
  }

  /** Whether a member has a run, or why not. */
  public enum State {
    PLANNED,
    NO_CASES,
    BROKEN,
    /** Its guidance is the same as at the git ref. */
    UNCHANGED,
    /** It was there at the git ref, and is gone. */
    REMOVED,
    IN_ANOTHER_SHARD
  }

  /**
   * How a member differs from the git ref.
   *
   * @param from where it was before it was renamed, or its old name if it has stayed in place
   */
  @Stored("GuidanceChange")
  public record Change(Kind kind, @Nullable String from) {
    /** What has happened to it. */
    public enum Kind {
      EDITED,
      ADDED,
      RENAMED
    }
  }

  public List<RunId> runs() {
    return members.stream().flatMap(member -> Stream.ofNullable(member.run)).toList();
  }

  public RunSet with(List<Member> otherMembers) {
    return new RunSet(id, created, targets, against, parallel, budget, shard, otherMembers);
  }

  /** Whether there is nothing to run or to say, since all guidance is as it was at the git ref. */
  public boolean unchanged() {
    return shard == null && members.stream().allMatch(member -> member.state == State.UNCHANGED);
  }
}
