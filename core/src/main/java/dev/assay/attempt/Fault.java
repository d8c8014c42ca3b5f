package dev.assay.attempt;

/** Why an attempt errored, which decides what the run does next. */
public enum Fault {
  /** The program could not be started. */
  LAUNCH,
  /** The provider refused the credentials. */
  LOGIN,
  /** The agent cannot work as it is set up, as with an unknown model. */
  SETUP,
  /** A proxy or a certificate keeps the agent from its provider. */
  NETWORK,
  /** The account has no usage or credit left. */
  QUOTA,
  /** The provider failed, throttled, or did not answer in time. */
  PROVIDER,
  /** The provider's policy forbids the prompt, so it would refuse it again. */
  PROMPT_REFUSED,
  /** The model takes no pictures, or not these. */
  PICTURES_REFUSED,
  /** The program failed, or its output broke off. */
  CRASH,
  /** The model that plays the user failed, or gave no reply that could be used. */
  SIMULATED_USER,
  /** The machine slept through the deadline. */
  SLEEP,
  /** The disk that holds the workspace filled up, so the agent's files may be cut short. */
  DISK_FULL,
  /** Assay itself was killed while the agent worked. */
  INTERRUPTED,
  /** The stored attempt no longer matches its seal. */
  DAMAGED;

  /** Whether every further call would fail in the same way. */
  public boolean endsRun() {
    return this == LAUNCH
        || this == LOGIN
        || this == SETUP
        || this == NETWORK
        || this == QUOTA
        || this == DISK_FULL;
  }

  boolean postpones() {
    return endsRun() || this == INTERRUPTED;
  }
}
