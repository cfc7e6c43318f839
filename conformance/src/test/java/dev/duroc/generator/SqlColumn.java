package dev.duroc.generator;

/** A value in scope, which needs no parentheses: a column, an aggregate or a subquery. */
record SqlColumn(String sql, String type) {}
