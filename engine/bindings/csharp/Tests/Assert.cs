using System;
using System.Collections.Generic;

namespace Cif.Tests
{
    internal static class Assert
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual)) throw new InvalidOperationException($"expected {expected}, but got {actual}");
        }

        public static void Contains(string words, string text)
        {
            if (!text.Contains(words, StringComparison.Ordinal)) throw new InvalidOperationException($"expected {words} in {text}");
        }

        public static T Throws<T>(Action action) where T : Exception
        {
            try { action(); }
            catch (T thrown) { return thrown; }
            throw new InvalidOperationException($"expected a {typeof(T)}");
        }

        public static void Refused(Status status, string words, Action action)
        {
            var refusal = Throws<CifException>(action);
            Equal(status, refusal.Status);
            Contains(words, refusal.Message);
        }
    }
}
