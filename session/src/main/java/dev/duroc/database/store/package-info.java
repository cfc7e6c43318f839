/**
 * Where tables are kept, and in what form. {@link TableStores} has a session's two: the data
 * directory, and a private one for temporary tables. A {@link WriteTarget} is a table in a {@link
 * TableStore}, and a row on its way there is an array of fields, each the text that a file will
 * hold.
 */
@NullMarked
package dev.duroc.database.store;

import org.jspecify.annotations.NullMarked;
