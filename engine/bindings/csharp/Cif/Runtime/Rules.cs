using System;
using System.Collections.Generic;
using System.IO;
using Cif.Interop;
using static Cif.Interop.Native;

namespace Cif
{
    /// <summary>Packs and mods, in the order in which they load. It can be linked again and again.</summary>
    public sealed class LoadOrder
    {
        private const string Manifest = "pack.toml";
        private readonly List<Action<Instance>> steps = new();

        /// <summary>The bytes of a <c>.cifpack</c> file.</summary>
        public LoadOrder AddPack(byte[] bytes) => Add(cif => cif.Check(cif_add_pack(cif, bytes, bytes.Length)));

        /// <summary>A pack that ships with cif, such as <c>bannerlord</c>.</summary>
        public LoadOrder AddShipped(string name) => Add(cif => cif.Check(cif_add_shipped(cif, Utf8.Of(name))));

        /// <summary>One file of a pack, such as <c>pack.toml</c>. Files with the same folder make one pack.</summary>
        public LoadOrder AddSource(string folder, string path, byte[] bytes) => Add(cif => Stage(cif, folder, path, bytes));

        /// <summary>A pack's folder. It is read at each <see cref="Link"/>, which is all that a reload needs.</summary>
        public LoadOrder AddFolder(string folder) => Add(cif => StageFolder(cif, folder, ""));

        /// <summary>Compiles and links the packs, with any shipped pack that they depend on.</summary>
        public Rules Link()
        {
            var cif = cif_open();
            try
            {
                steps.ForEach(step => step(cif));
                return new Rules(cif, cif.Check(cif_link(cif, out var rules), rules));
            }
            catch
            {
                cif.Dispose();
                throw;
            }
        }

        // Hidden files, packs within the pack, and a mod's sounds and textures are not read.
        private static void StageFolder(Instance cif, string folder, string within)
        {
            if (within.Length == 0) Stage(cif, folder, Manifest, File.ReadAllBytes(Path.Combine(folder, Manifest)));
            foreach (var entry in new DirectoryInfo(Path.Combine(folder, within)).EnumerateFileSystemInfos())
            {
                if (entry.Name[0] == '.' || File.Exists(Path.Combine(entry.FullName, Manifest))) continue;
                if (entry is DirectoryInfo) StageFolder(cif, folder, within + entry.Name + "/");
                else if (entry.Extension.ToLowerInvariant() is ".cif" or ".po") Stage(cif, folder, within + entry.Name, File.ReadAllBytes(entry.FullName));
            }
        }

        private static void Stage(Instance cif, string folder, string path, byte[] bytes) =>
            cif.Check(cif_add_source(cif, Utf8.Of(folder), Utf8.Of(path), bytes, bytes.Length));

        private LoadOrder Add(Action<Instance> step)
        {
            steps.Add(step);
            return this;
        }
    }

    /// <summary>Linked packs. Any number of worlds, on any threads, share them, and may outlive them.</summary>
    public sealed class Rules : IDisposable
    {
        private readonly Instance owner;
        private readonly ulong rules;

        internal Rules(Instance owner, ulong rules)
        {
            (this.owner, this.rules) = (owner, rules);
            Remarks = owner.Check(cif_rules_remarks(owner, rules, out var remarks), remarks).Texts();
            GC.KeepAlive(owner);
        }

        /// <summary>What linking passed over without failing, such as two mods changing the same thing.</summary>
        public IReadOnlyList<string> Remarks { get; }

        public void Dispose() => owner.Dispose();

        /// <summary>Runs a call with a handle to these rules in another instance.</summary>
        internal T Lend<T>(Instance cif, Func<ulong, T> call)
        {
            cif.Check(cif_rules_share(cif, owner, rules, out var shared));
            try { return call(shared); }
            finally { cif.Check(cif_rules_free(cif, shared)); }
        }
    }
}
