package org.example;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.lang.reflect.Method;
import java.nio.IntBuffer;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.*;

/** Leaks for test_java_frames.py, which knows each by its size. */
public class Scene {
    static native void start();
    static native void allocate(int size);
    static native void allocateOnNativeThread(int size);
    static native void allocatePinned(byte[] array, int size, boolean keep);

    static void lines() throws Exception {
        start();
        for (int i = 0; i < 100; i++)
            allocate(1); // first
        allocate(2); // second
        Thread thread = new Thread(() -> allocate(3)); // lambda
        thread.start();
        thread.join();
        Method method = Scene.class.getDeclaredMethod("allocate", int.class);
        for (int i = 0; i < 40; i++) // the JVM changes its way after 15 calls
            method.invoke(null, 4); // reflection
        allocateOnNativeThread(5);
    }

    static void inlined(int turn, int size) {
        if (turn % 2000 == 0)
            allocate(size); // inlined
    }

    static void hotStep(int turn) {
        inlined(turn, 1);
        inlined(turn, 2);
    }

    static void hot() {
        start();
        for (int turn = 0; turn < 40000; turn++)
            hotStep(turn);
    }

    public interface Runtime extends Library {
        int cudaMalloc(long[] pointer, long size);
    }

    static class Direct {
        static native int cudaMalloc(long[] pointer, long size);
    }

    static void jna() {
        Native.load("libcudart.so.13", Runtime.class).cudaMalloc(new long[1], 1); // by proxy
        Native.register(Direct.class, "libcudart.so.13");
        Direct.cudaMalloc(new long[1], 2); // direct
    }

    static boolean fails(CLContext context) {
        IntBuffer error = BufferUtils.createIntBuffer(1);
        CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, 64, error);
        return error.get(0) != 0;
    }

    /** LWJGL releases a context's buffers with it. */
    static void steps() throws Exception {
        CL.create();
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        CLContext context =
            CLContext.create(platform, platform.getDevices(CL10.CL_DEVICE_TYPE_GPU), null);
        if (!fails(context)) {
            if (fails(context)) // the bug
                return;
            fails(context);
        }
        CL10.clReleaseContext(context);
    }

    /** Threads call while they hold up the collector, and go on while the JVM exits. */
    static void crowd() {
        start();
        allocatePinned(new byte[8], 7, true); // pinned
        for (int i = 0; i < 3; i++) {
            Thread thread = new Thread(() -> {
                while (true)
                    allocatePinned(new byte[100000], 8, false);
            });
            thread.setDaemon(true);
            thread.start();
        }
        for (int i = 0; i < 20; i++) {
            System.gc();
            for (int j = 0; j < 50; j++)
                allocatePinned(new byte[100000], 9, false);
        }
        System.out.println("done");
        System.exit(0);
    }

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("scene");
        switch (arguments[0]) {
        case "lines": lines(); break;
        case "hot": hot(); break;
        case "jna": jna(); break;
        case "steps": steps(); break;
        case "crowd": crowd(); break;
        }
    }
}
