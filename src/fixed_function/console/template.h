// Written by shaderfx. Edit the .shader files, and convert them again.
#pragma once

#if defined(WITH_RHI_$GUARD)

#include "../../nCine/Graphics/RHI/FixedFunctionPass.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

// Declare EffectContext before this file is included.

namespace nCine::RHI::$NAMESPACE
{
	// A row has a function, a stage of the engine, or both.
	struct FixedFunctionGeneratedEffect
	{
		const char* Program;
		const char* Variant;
		bool UsesOffsetColor;
		FixedFunctionRequirements Requirements;
		FixedFunctionIntrinsic Intrinsic;
		void (*Fn)(EffectContext&);
	};

	namespace
	{
		// What C++ leaves undefined for integers has one result here.
		namespace sfx
		{
			inline int Add(int a, int b) { return int(unsigned(a) + unsigned(b)); }
			inline int Subtract(int a, int b) { return int(unsigned(a) - unsigned(b)); }
			inline int Multiply(int a, int b) { return int(unsigned(a) * unsigned(b)); }
			inline int Negate(int a) { return Subtract(0, a); }
			inline int Divide(int a, int b) { return b == 0 ? 0 : b == -1 ? Negate(a) : a / b; }
			inline int Remainder(int a, int b) { return b == 0 || b == -1 ? 0 : a % b; }
			inline int ToInt(float a) { return a >= 2147483648.0f ? INT32_MAX : a > -2147483648.0f ? int(a) : a < 0.0f ? INT32_MIN : 0; }
			template<class T> inline T Min(T a, T b) { return b < a ? b : a; }
			template<class T> inline T Max(T a, T b) { return a < b ? b : a; }
			inline float Mix(float a, float b, float share) { return a + (b - a) * share; }
$CLIPPER
		}

$FUNCTIONS
		constexpr FixedFunctionGeneratedEffect FixedFunctionGeneratedEffects[] = {
$ROWS
		};
		constexpr std::size_t FixedFunctionGeneratedEffectCount = $COUNT;
	}
}

#endif
