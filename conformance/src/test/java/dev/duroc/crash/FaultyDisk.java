package dev.duroc.crash;

import com.google.common.collect.ImmutableSet;
import dev.duroc.storage.fs.FileStore;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the operations that change files, and fails them from a chosen one onwards. */
final class FaultyDisk {
  enum Fault {
    /** Nothing more reaches the disk, as when the process is killed. */
    CRASH(
        "create", "write", "makeDirectories", "rename", "replace", "sync", "delete", "moveToTrash"),
    /** Only what needs space fails. */
    FULL_DISK("create", "write", "makeDirectories");

    private final ImmutableSet<String> operations;

    Fault(String... operations) {
      this.operations = ImmutableSet.copyOf(operations);
    }
  }

  private final Fault fault;
  private final AtomicInteger remaining;

  FaultyDisk(Fault fault, int successes) {
    this.fault = fault;
    this.remaining = new AtomicInteger(successes);
  }

  boolean hasFailed() {
    return remaining.get() < 0;
  }

  FileStore wrap(FileStore real) {
    return (FileStore)
        Proxy.newProxyInstance(
            FileStore.class.getClassLoader(),
            new Class<?>[] {FileStore.class},
            (proxy, method, arguments) -> {
              if (fails(method.getName())) {
                throw failure();
              }
              try {
                Object result = method.invoke(real, arguments);
                return result instanceof OutputStream file ? wrap(file) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  /** A write that fails leaves half of its bytes. */
  private OutputStream wrap(OutputStream file) {
    return new FilterOutputStream(file) {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        if (fails("write")) {
          file.write(bytes, from, length / 2);
          throw failure();
        }
        file.write(bytes, from, length);
      }
    };
  }

  private boolean fails(String operation) {
    return fault.operations.contains(operation) && remaining.decrementAndGet() < 0;
  }

  private IOException failure() {
    return new IOException(
        fault == Fault.CRASH ? "the process is gone" : "No space left on device");
  }
}
