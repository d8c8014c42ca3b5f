/** Asks an agent to judge, and asks again where its reply is faulty. */
@NullMarked
package dev.assay.judge;

import org.jspecify.annotations.NullMarked;
