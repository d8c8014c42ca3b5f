/** Joins each type of agent to its runner and its parser. No other package names one of those. */
@NullMarked
package dev.assay.agents;

import org.jspecify.annotations.NullMarked;
