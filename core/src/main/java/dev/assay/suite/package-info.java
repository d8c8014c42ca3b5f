/** What a user writes: cases, conditions, agents, checks and rubrics. */
@NullMarked
package dev.assay.suite;

import org.jspecify.annotations.NullMarked;
