using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Cif.Interop
{
    /// <summary>Texts that end with a zero byte. .NET Standard 2.0 has no marshalling for UTF-8.</summary>
    internal static class Utf8
    {
        public static byte[] Of(string text)
        {
            if (text is null) throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0) throw new CifException(Status.BadArgument, "a text cannot hold a zero character");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static byte[]? OfOptional(string? text) => text is null ? null : Of(text);

        public static string Read(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        public static string? ReadOptional(IntPtr text) => text == IntPtr.Zero ? null : Read(text);
    }
}
