using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Cif.Interop
{
    /// <summary>Holds in place the texts and arrays that an argument points to, for one call.</summary>
    internal sealed class Pins : IDisposable
    {
        private readonly List<GCHandle> handles = new();

        public IntPtr Array<T>(T[] items) where T : struct
        {
            handles.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return handles[handles.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Text(string? text) => text is null ? IntPtr.Zero : Array(Utf8.Of(text));

        public RawNewcomer Newcomer(Newcomer newcomer) => new()
        {
            Key = Text(newcomer.Key),
            Name = Text(newcomer.Name),
            Place = newcomer.Place,
            IsPlayer = newcomer.IsPlayer ? Flag.Yes : Flag.No,
            Facts = Array(newcomer.Facts.Select(fact => new RawField { Name = Text(fact.Key), Value = fact.Value.Raw(this) }).ToArray()),
            FactCount = newcomer.Facts.Count,
        };

        public RawProposal Proposal(Proposal proposal) => new()
        {
            Initiator = proposal.Initiator,
            Receiver = proposal.Receiver,
            Interaction = Text(proposal.Interaction),
            Intent = Text(proposal.Intent),
            About = proposal.About,
            Rumor = proposal.Rumor,
        };

        public void Dispose() => handles.ForEach(handle => handle.Free());
    }
}
