using System;

namespace Cif
{
    /// <summary>How a native call ended. cif.h describes each.</summary>
    public enum Status { Ok, None, Null, Stale, BadArgument, UnknownName, Refused, Limit, BadData, BadContent, Unsupported, Panic }

    /// <summary>A refused call. It has changed nothing.</summary>
    public sealed class CifException : Exception
    {
        internal CifException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
