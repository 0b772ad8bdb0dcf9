using System;
using System.Globalization;
using Cif.Tests;

// CULTURE alone runs the wrapper's tests; with two more arguments it is a host of the conformance script.
CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = new CultureInfo(args[0]);
if (args.Length == 3)
{
    Host.Run(args[1], args[2]);
    return;
}
foreach (var test in WrapperTests.All)
{
    using var inn = new WrapperTests();
    test(inn);
}
Console.WriteLine($"{WrapperTests.All.Length} tests passed in {CultureInfo.CurrentCulture}, where a half is {0.5}");
