package dev.duroc.runtime;

/**
 * Generated code that reads one split and pushes each row into a sink. An instance is used by one
 * task only.
 */
public interface Pipeline {
  void run(Task task, Object[] constants);
}
