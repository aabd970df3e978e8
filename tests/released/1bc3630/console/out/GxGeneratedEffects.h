// Written by shaderfx. Edit the .shader files, and convert them again.
#pragma once

#if defined(WITH_RHI_GX)

#include "../../nCine/Graphics/RHI/FixedFunctionPass.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

// Declare EffectContext before this file is included.

namespace nCine::RHI::GX
{
	// A row has a function, or else a stage of the engine.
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
		}

		void Fan_Effect([[maybe_unused]] EffectContext& ctx)
		{
			[[maybe_unused]] int rounds = 0;
			[[maybe_unused]] int v0_i = {};
			[[maybe_unused]] FixedFunctionPass p0_p;
			p0_p = FixedFunctionPass();
			v0_i = 0;
			while ((v0_i < 3)) {
				if (++rounds > 65536) return;
				ctx.SetStripVertexPosition(v0_i, (ctx.QuadOriginX() + (ctx.QuadAxisXx() * float(v0_i))), (ctx.QuadOriginY() + (ctx.QuadAxisXy() * float(v0_i))));
				ctx.SetStripVertexUv(v0_i, 0.0f, 0.0f);
				v0_i = sfx::Add(v0_i, 1);
			}
			ctx.SubmitStrip(p0_p, 3);
		}

		void Other_Effect([[maybe_unused]] EffectContext& ctx)
		{
			[[maybe_unused]] int rounds = 0;
		}

		void Plain_Effect([[maybe_unused]] EffectContext& ctx)
		{
			[[maybe_unused]] int rounds = 0;
			[[maybe_unused]] FixedFunctionPass p0_p;
			p0_p = FixedFunctionPass();
			ctx.SubmitQuad(p0_p);
		}

		constexpr FixedFunctionGeneratedEffect FixedFunctionGeneratedEffects[] = {
			{ "Fan", "", false, FixedFunctionRequirements::NeedsStripBuilder | FixedFunctionRequirements::NeedsQuadAxes, FixedFunctionIntrinsic::None, &Fan_Effect },
			{ "Other", "", false, FixedFunctionRequirements::None, FixedFunctionIntrinsic::None, &Other_Effect },
			{ "Plain", "", false, FixedFunctionRequirements::None, FixedFunctionIntrinsic::None, &Plain_Effect },
		};
		constexpr std::size_t FixedFunctionGeneratedEffectCount = 3;
	}
}

#endif
