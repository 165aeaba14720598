package io.tagus.regression.dsl

import groovy.transform.CompileStatic
import groovy.transform.PackageScope
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.ExecutionException
import java.util.concurrent.ExecutorService
import java.util.concurrent.Executors
import java.util.concurrent.Future

/** The threads of one suite, and the futures that it checks at its end. */
@CompileStatic
@PackageScope
class Threads {
    private final ExecutorService pool
    private final Queue<Future> unchecked = new ConcurrentLinkedQueue<>()

    Threads(int limit) {
        pool = Executors.newFixedThreadPool(limit)
    }

    static Future<List> combine(List<CompletableFuture> futures) {
        return CompletableFuture.allOf(futures as CompletableFuture[]).thenApply { (List) futures*.join() }
    }

    /** Runs the body on this thread, and leaves its result or its failure in the future. */
    static Future complete(CompletableFuture future, Closure body) {
        try {
            future.complete(body.call())
        } catch (Throwable e) {
            future.completeExceptionally(e)
        }
        return future
    }

    Future start(String name, Closure body) {
        CompletableFuture future = new CompletableFuture()
        pool.execute {
            Thread.currentThread().name = name
            complete(future, body)
        }
        return future
    }

    void checkAtEnd(Future future) {
        unchecked.add(future)
    }

    /** Waits for every lazy check, interrupts the other threads, and throws the first failure. */
    void finish() {
        List<Throwable> failures = []
        try {
            while (!unchecked.empty) {
                try {
                    unchecked.poll().get()
                } catch (ExecutionException e) {
                    failures << e.cause
                }
            }
        } finally {
            pool.shutdownNow()
        }
        if (!failures.empty) {
            throw failures.first()
        }
    }
}
