/**
 * SQL's scalar types. Each has one {@link SqlType} entry, which casts, table files and INSERT all
 * use. To add a type, implement that interface and list the entry in {@link SqlTypes}.
 */
@NullMarked
package dev.duroc.sqltype;

import org.jspecify.annotations.NullMarked;
