package dev.assay.cli;

/** Where a plan is carried out. */
sealed interface Venue {
  Venue HERE = new Here();

  /** All of it, by this command. */
  record Here() implements Venue {}

  /** One of several shards, by this command. */
  record Share(int index, int count) implements Venue {}

  /** By workers, whose agents, logins and sandboxes are their own. */
  record Workers() implements Venue {}
}
