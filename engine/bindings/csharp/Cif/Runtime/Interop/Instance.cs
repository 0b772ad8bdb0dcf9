using System;
using System.Runtime.InteropServices;

namespace Cif.Interop
{
    /// <summary>
    /// A native <c>Cif</c>. Lock it from a call until its result is read: the result lies in its memory,
    /// which another thread or the finalizer would otherwise be free to reuse.
    /// </summary>
    internal sealed class Instance : SafeHandle
    {
        public Instance() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public void Check(Status status)
        {
            if (status != Status.Ok) throw new CifException(status, Utf8.Read(Native.cif_error(this)));
        }

        public T Check<T>(Status status, T result)
        {
            Check(status);
            return result;
        }

        /// <summary>Whether a call succeeded. Only a status other than <paramref name="harmless"/> throws.</summary>
        public bool Found(Status status, Status harmless = Status.None)
        {
            if (status != harmless) Check(status);
            return status == Status.Ok;
        }

        protected override bool ReleaseHandle()
        {
            Native.cif_close(ref handle);
            return true;
        }
    }
}
