/**
 * Keeps tables true to their constraints. A {@link ConstraintChecker} sees each row that a
 * statement changes, and looks its keys up in {@link KeyIndex}es, so its cost does not depend on
 * the table's size. A {@link Transaction} holds those, with the rest of what a rollback must undo.
 */
@NullMarked
package dev.duroc.database.constraint;

import org.jspecify.annotations.NullMarked;
